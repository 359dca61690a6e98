/* Which entrants `run` measures for a trace. */
#ifndef BENCH_RUN_LINEUP_H
#define BENCH_RUN_LINEUP_H

#include "measure/measure.h"

/* The user's choices. */
typedef struct pb_lineup {
    uint64_t strategies; /* a bit for each pb_strategy_at; none for the default set */
    bool all;
    bool cross; /* pools on every allocator, not only the system's */
    bool warmings;
    pb_allocators allocators;
    const pb_strategy *slowed; /* may be NULL */
    double slowdown;
} pb_lineup;

bool pb_lineup_has(const pb_lineup *lineup, const pb_strategy *strategy);

/* The same with no ways of warming and, unless the user chose the strategies, only the main pools.
 * It borrows the allocators. */
pb_lineup pb_lineup_of_main_pools(const pb_lineup *lineup);

/* What tune would give each type by default. Free it. */
pb_pool_size *pb_tuned_sizes(const sc_trace *trace);

/* The job that measures the baseline, its control, the floor, malloc on each allocator, each chosen
 * strategy that can replay the trace, and the ways of warming. `sizes` and `tuned` are as in
 * pb_entrant_request. */
pb_measure_job pb_lineup_job(const pb_lineup *lineup, const sc_trace *trace,
                             const pb_pool_size *sizes, const pb_pool_size *tuned);

/* Completes the job's measured scenario: sets the warmings apart, and says what was left out. */
void pb_lineup_complete(const pb_lineup *lineup, const pb_measure_job *job, rp_scenario *scenario);

#endif
