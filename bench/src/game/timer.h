/* The timers: several copies of the game at once, or one alone. */
#ifndef BENCH_GAME_TIMER_H
#define BENCH_GAME_TIMER_H

#include "game/hyperfine.h"
#include "game/launch.h"

enum {
    PB_MOST_TRIES = 3 /* fewer failures in a row may be chance */
};

/* Runs a copy for each launch, and fills in their results. Several take turns on one core, so that
 * each meets the same noise; copies of a paced game just run side by side, since it would do other
 * work after a stop. Gives false after reporting; free the results' failures either way. */
bool pb_time_together(const pb_launch *launches, size_t count, size_t round, pb_game *game,
                      pb_copy_result *results);

/* The same for one copy, on all cores. */
bool pb_time_copy(const pb_launch *launch, pb_game *game, pb_copy_result *result);

/* These two repeat a run that fails, and give false after reporting one that keeps failing. The
 * second has hyperfine time it. */
bool pb_time_good_copy(const pb_launch *launch, pb_game *game, pb_copy_result *result);
bool pb_time_good_runs(const pb_launch *launch, pb_game *game, uint32_t runs, pb_timing *timing);

/* Times a whole process, on all cores. `cost` is the wall time if that tells, and otherwise the
 * copy's. hyperfine is the timer, over `runs` runs, when it can follow the game to its end. Gives
 * false after reporting, also if the command fails. */
bool pb_time_alone(const pb_launch *launch, pb_game *game, uint32_t runs, pb_timing *timing,
                   double *cost);

#endif
