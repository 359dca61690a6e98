/* Which cells `run` measures for a trace. */
#ifndef BENCH_CLI_LINEUP_H
#define BENCH_CLI_LINEUP_H

#include "cli/command.h"
#include "measure/measure.h"

/* The user's choices. */
typedef struct pb_lineup {
    pb_list strategies; /* empty: the default set, or with `all` every one */
    bool all;
    bool cross; /* pools on every allocator, not only the system's */
    bool warmings;
    pb_allocators allocators;
    const pb_strategy *slowed; /* may be NULL */
    double slowdown;
} pb_lineup;

/* --strategy, --allocator and their kin. */
extern const pb_option pb_lineup_option_table[];

/* Reports what is wrong. Free the lineup either way. */
pb_exit pb_lineup_parse(const pb_args *args, pb_lineup *lineup);
void pb_lineup_free(pb_lineup *lineup);

/* For each trace, measures the baseline, its control, the floor, malloc on each allocator, each
 * chosen strategy that can replay it, and the ways of warming. sizes[i] is as in pb_cell_request.
 * Free the scenarios on failure too. */
bool pb_lineup_measure(const pb_lineup *lineup, const sc_trace *traces, pb_pool_size *const *sizes,
                       size_t count, const pb_measure_settings *settings, rp_scenario *scenarios);

#endif
