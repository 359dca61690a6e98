#include "measure/series.h"

#include "system/memory.h"

#include <reports/results.h>
#include <reports/statistics.h>

#include <stdlib.h>
#include <string.h>

/* A sample is a pre-emption beyond this multiple of its step's median plus this margin. The whole
 * machine can run half as fast again for a while, which pairing deals with. */
static const double PREEMPTED_FACTOR = 2;
static const double PREEMPTED_MARGIN_NS = 3000;

void pb_series_add_round(pb_series *series, const pb_sample *samples, uint32_t step_count) {
    size_t used = (size_t)series->round_count++ * step_count;
    series->step_count = step_count;
    for (uint32_t step = 0; step < step_count; step++) {
        PB_APPEND(series->samples, used) = samples[step];
    }
}

void pb_series_free(pb_series *series) {
    free(series->samples);
    *series = (pb_series){0};
}

static pb_sample sample_at(const pb_series *series, uint32_t round, uint32_t step) {
    return series->samples[(size_t)round * series->step_count + step];
}

static double median_of(const pb_series *series, uint32_t step, bool whole, double *scratch) {
    for (uint32_t round = 0; round < series->round_count; round++) {
        pb_sample sample = sample_at(series, round, step);
        scratch[round] = (double)sample.second_ns + (whole ? sample.first_ns : 0);
    }
    return rp_quantile(scratch, series->round_count, 0.5);
}

void pb_series_reduce(const pb_series *series, const pb_step *steps, pb_totals *totals,
                      double *median_ns) {
    memset(totals, 0, series->round_count * sizeof *totals);
    double *scratch = pb_alloc(series->round_count, sizeof *scratch);
    for (uint32_t step = 0; step < series->step_count; step++) {
        double median = median_of(series, step, true, scratch);
        if (median_ns) {
            median_ns[step] = median;
        }
        for (uint32_t round = 0; round < series->round_count; round++) {
            pb_sample sample = sample_at(series, round, step);
            double second = sample.second_ns;
            double whole = second + sample.first_ns;
            double disturbed = 0;
            if (series->round_count >= RP_LEAST_ROUNDS_FOR_MEDIAN &&
                whole > median * PREEMPTED_FACTOR + PREEMPTED_MARGIN_NS) {
                disturbed = whole - median;
                whole = median;
                second = median_of(series, step, false, scratch);
            }
            if (steps[step].loading) {
                totals[round].loading_ns += whole;
            } else {
                totals[round].first_ns += whole - second;
                totals[round].second_ns += second;
                totals[round].disturbed_ns += disturbed;
            }
        }
    }
    free(scratch);
}
