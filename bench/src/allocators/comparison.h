/* One command under each allocator, in rotated rounds. */
#ifndef BENCH_ALLOCATORS_COMPARISON_H
#define BENCH_ALLOCATORS_COMPARISON_H

#include "allocators/runner.h"
#include "system/progress.h"

typedef struct pb_comparison_settings {
    const pb_allocators *allocators;
    pb_match match;  /* not yet known */
    uint32_t rounds; /* 0 for as many as fit the time */
    double budget_seconds;
    pb_progress *progress; /* advanced by 1 in all; may be NULL */
} pb_comparison_settings;

/* Fills in all but the title and the replays. Free the entrants either way. Gives false after
 * reporting. */
bool pb_compare_allocators(const char *const *argv, const pb_comparison_settings *settings,
                           rp_race *comparison);

/* A runner's record, with nothing measured yet. It notes a setting that the malloc ignores. */
rp_entrant pb_enter(const pb_runner *runner, const char *name, rp_entrant_role role);

/* Makes the verdicts from the entrants' speedups and memory. */
void pb_comparison_decide(rp_race *comparison);

#endif
