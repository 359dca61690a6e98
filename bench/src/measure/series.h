/* One entrant's samples of one pass, over all rounds, and the totals made from them. */
#ifndef BENCH_MEASURE_SERIES_H
#define BENCH_MEASURE_SERIES_H

#include "replay/timed_pass.h"

typedef struct pb_series {
    pb_sample *samples; /* round after round */
    uint32_t step_count;
    uint32_t round_count;
} pb_series;

typedef struct pb_totals {
    double first_ns; /* over the play steps */
    double second_ns;
    double disturbed_ns; /* taken out of those two */
    double loading_ns;
} pb_totals;

void pb_series_add_round(pb_series *series, const pb_sample *samples, uint32_t step_count);
void pb_series_free(pb_series *series);

/* Fills one total a round and, unless it is NULL, each step's median across the rounds.
 *
 * Replay is deterministic, so a step that is slow in one round only was pre-empted, and counts as
 * its median. A pool's growth is slow in every round, and stays. */
void pb_series_reduce(const pb_series *series, const pb_step *steps, pb_totals *totals,
                      double *median_ns);

/* One step's time in one round, or its median if it was pre-empted there. */
double pb_series_step_ns(const pb_series *series, uint32_t round, uint32_t step, double median_ns);

#endif
