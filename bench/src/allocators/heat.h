/* The timers: several copies of the game at once, or one alone. */
#ifndef BENCH_ALLOCATORS_HEAT_H
#define BENCH_ALLOCATORS_HEAT_H

#include "allocators/copy.h"
#include "allocators/hyperfine.h"

/* Runs a copy for each runner, and fills in their laps. Several take turns on one core, so that
 * each meets the same noise; copies of a paced game just run side by side, since it would do other
 * work after a stop. Gives false after reporting; free the laps' failures either way. */
bool pb_heat(const pb_runner *const *runners, size_t count, size_t round, pb_match *match,
             pb_lap *laps);

/* Whether the wall time of a run says how fast it was: not if a clock ends it, or sets its pace. */
bool pb_wall_time_tells(const pb_match *match);

/* Times one process after another, on all cores. `cost` is the wall time if that tells, and
 * otherwise the lap's. hyperfine is the timer when it can follow the game to its end. Gives false
 * after reporting, also if the command fails. */
bool pb_time_alone(const pb_runner *runner, pb_match *match, uint32_t runs, pb_timing *timing,
                   double *cost);

#endif
