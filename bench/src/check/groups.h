/* A rebuild moves lines and addresses, so two runs' sites are compared in groups that it leaves
 * alone: those of one function with one usual size. */
#ifndef BENCH_CHECK_GROUPS_H
#define BENCH_CHECK_GROUPS_H

#include "check/successors.h"

#include <reports/check.h>

/* A group's sites in one run. */
typedef struct pb_group_run {
    pb_pace pace;
    pb_loading_use loading;
    uint64_t closing_allocations; /* after the last frame */
    pb_heap_use all, play;
    double play_log_bytes; /* the sum of the logarithms of the sizes */
    pb_floors floors;
    int64_t bytes_at_end;
    bool leaks;                          /* any of them does */
    size_t playing_sites, loading_sites; /* that allocate then */
} pb_group_run;

typedef struct pb_site_group {
    const pb_site_key *key;
    const pb_site *site; /* which names it: the busiest of the new run, or else any */
    bool has_new_site;
    pb_group_run now, before;
} pb_site_group;

typedef struct pb_groups {
    const pb_model *now, *before;
    double tolerance;
    pb_common_keys keys;
    pb_site_group *items; /* in order of function and size */
    size_t count;
} pb_groups;

/* Borrows the models. */
pb_groups pb_group_sites(const pb_model *now, const pb_model *before, double tolerance);
void pb_groups_free(pb_groups *groups);

pb_site_group pb_empty_group(const pb_groups *groups);
void pb_join_groups(pb_site_group *into, const pb_site_group *more);

/* Whether its bytes are in the totals, and are the game's own. */
bool pb_counts_own_bytes(const pb_site_group *group);

/* .NET inlines a method at a moment that differs from run to run, and its objects then count at its
 * caller. So a rise at one site of a type is none if the others have fallen by as much. */
bool pb_are_one_managed_type(const pb_site_group *a, const pb_site_group *b);

/* A copy with one group for each managed type. It borrows all but its items. */
pb_groups pb_join_managed_types(const pb_groups *groups);

/* The group's label for so many of its sites, with no figures yet. */
rp_finding pb_finding_for(const pb_site_group *group, size_t site_count);

/* Drops the findings that are milder. */
void pb_keep_findings_from(rp_check_rule *rule, rp_rise least);

#endif
