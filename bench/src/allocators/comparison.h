/* One command under each allocator, in rotated rounds. */
#ifndef BENCH_ALLOCATORS_COMPARISON_H
#define BENCH_ALLOCATORS_COMPARISON_H

#include "system/allocator.h"
#include "system/progress.h"

#include <reports/allocators.h>

typedef struct pb_comparison_settings {
    const pb_allocators *allocators;
    const char *only_program; /* see pb_observe */
    uint32_t rounds;          /* 0 for as many as fit the time */
    double budget_seconds;
    pb_progress *progress; /* advanced by 1 in all; may be NULL */
} pb_comparison_settings;

/* Fills in all but the title and the replays. Free the entrants either way. Gives false after
 * reporting. */
bool pb_compare_allocators(const char *const *argv, const pb_comparison_settings *settings,
                           rp_race *comparison);

/* Makes the verdicts from the entrants' speedups and memory. */
void pb_comparison_decide(rp_race *comparison);

#endif
