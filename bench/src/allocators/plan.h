/* How much `allocators` runs, from first timings and its budget of time. */
#ifndef BENCH_ALLOCATORS_PLAN_H
#define BENCH_ALLOCATORS_PLAN_H

#include <stddef.h>
#include <stdint.h>

/* How often a command runs in one turn. A very short one runs several times, and its median counts.
 */
uint32_t pb_runs_in_turn(double run_seconds);

/* The rounds that fit the time, within the fewest and the most that are of use. The count is fixed
 * before any timing: stopping when the figures look good would bias them. */
uint32_t pb_rounds_that_fit(double seconds, double turn_seconds, size_t entrant_count);

/* How often a process replays its trace, so that loading it is a small part of the time. The two
 * are the processor times of a process that replays it once, and five times. */
double pb_replays_in_process(double once_seconds, double five_times_seconds);

#endif
