/* One command under each allocator, in rotated rounds. */
#ifndef BENCH_ALLOCATORS_COMPARISON_H
#define BENCH_ALLOCATORS_COMPARISON_H

#include "game/game.h"
#include "system/allocator.h"
#include "system/progress.h"

typedef struct pb_comparison_settings {
    const pb_allocators *allocators;
    pb_game game;    /* not yet known */
    uint32_t rounds; /* 0 for as many as fit the time */
    double budget_seconds;
    pb_progress *progress; /* advanced by 1 in all; may be NULL */
} pb_comparison_settings;

/* Fills in all but the title and the replays. Free the entrants either way. Gives false after
 * reporting. */
bool pb_compare_allocators(const char *const *argv, const pb_comparison_settings *settings,
                           rp_race *result);

#endif
