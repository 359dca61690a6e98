/* One command under each allocator, in rotated rounds. */
#ifndef BENCH_ALLOCATORS_COMPARISON_H
#define BENCH_ALLOCATORS_COMPARISON_H

#include "system/allocator.h"
#include "system/progress.h"

#include <reports/statistics.h>

enum {
    PB_MAX_COMPARISON_ROUNDS = 1000
};

typedef struct pb_comparison_settings {
    const pb_allocators *allocators;
    const char *only_program; /* see pb_observe */
    uint32_t rounds;          /* 0 for as many as fit the time */
    double budget_seconds;
    pb_progress *progress; /* advanced by 1 in all; may be NULL */
} pb_comparison_settings;

typedef struct pb_allocator_result {
    const pb_allocator *allocator;
    rp_interval wall_seconds;
    rp_interval speedup; /* the system allocator's time over this one's */
    double user_seconds;
    double system_seconds;
    double peak_rss_bytes;
    double peak_anonymous_bytes;
} pb_allocator_result;

typedef struct pb_comparison {
    char *title;    /* owned */
    double replays; /* of a workload in each process; 0 for a user's command */
    uint32_t rounds;
    uint32_t runs; /* of each allocator in a round */
    /* One for each allocator, and then the control: the system allocator again. */
    pb_allocator_result results[PB_MAX_ALLOCATORS + 1];
    size_t allocator_count;
} pb_comparison;

/* Fills in all but the title and the replays. Gives false after reporting. */
bool pb_compare_allocators(const char *const *argv, const pb_comparison_settings *settings,
                           pb_comparison *comparison);

#endif
