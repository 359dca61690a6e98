#include "measure/series.h"

#include <reports/results.h>
#include <reports/statistics.h>
#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A sample is a pre-emption beyond this multiple of what its step should take, plus this margin. */
static const double PREEMPTED_FACTOR = 2;
static const double PREEMPTED_MARGIN_NS = 3000;

enum {
    PACE_STEPS = 32,
    LEAST_PACE_STEPS = 8
};

void pb_series_add_round(pb_series *series, const pb_sample *samples, uint32_t step_count) {
    size_t used = (size_t)series->round_count++ * step_count;
    series->step_count = step_count;
    for (uint32_t step = 0; step < step_count; step++) {
        SC_APPEND(series->samples, used) = samples[step];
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

/* How much slower than usual a round ran in some neighbouring steps. A pre-emption hits one step.
 * When most are slow the work itself is, as for two threads whose cores the host has moved apart,
 * and pairing deals with that. */
static double pace_of(const pb_series *series, uint32_t round, uint32_t first, uint32_t count,
                      const double *medians) {
    double ratios[PACE_STEPS];
    size_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pb_sample sample = sample_at(series, round, first + i);
        if (medians[i] > 0) {
            ratios[used++] = ((double)sample.first_ns + sample.second_ns) / medians[i];
        }
    }
    return used >= LEAST_PACE_STEPS ? fmax(rp_quantile(ratios, used, 0.5), 1) : 1;
}

static bool was_preempted(const pb_series *series, double ns, double expected_ns) {
    return series->round_count >= RP_LEAST_ROUNDS_FOR_MEDIAN &&
           ns > expected_ns * PREEMPTED_FACTOR + PREEMPTED_MARGIN_NS;
}

double pb_series_step_ns(const pb_series *series, uint32_t round, uint32_t step, double median_ns) {
    const pb_sample sample = sample_at(series, round, step);
    const double ns = (double)sample.first_ns + sample.second_ns;
    return was_preempted(series, ns, median_ns) ? median_ns : ns;
}

static void add_sample(const pb_series *series, uint32_t round, uint32_t step, bool loading,
                       double median, double pace, double *scratch, pb_totals *total) {
    const pb_sample sample = sample_at(series, round, step);
    double second = sample.second_ns;
    double whole = second + sample.first_ns;
    double disturbed = 0;
    if (was_preempted(series, whole, pace * median)) {
        disturbed = whole - pace * median;
        whole = pace * median;
        second = pace * median_of(series, step, false, scratch);
    }
    if (loading) {
        total->loading_ns += whole;
    } else {
        total->first_ns += whole - second;
        total->second_ns += second;
        total->disturbed_ns += disturbed;
    }
}

void pb_series_reduce(const pb_series *series, const pb_step *steps, pb_totals *totals,
                      double *median_ns) {
    memset(totals, 0, series->round_count * sizeof *totals);
    double *scratch = sc_alloc(series->round_count, sizeof *scratch);
    for (uint32_t first = 0; first < series->step_count; first += PACE_STEPS) {
        const uint32_t count = MIN(PACE_STEPS, series->step_count - first);
        double medians[PACE_STEPS];
        for (uint32_t i = 0; i < count; i++) {
            medians[i] = median_of(series, first + i, true, scratch);
        }
        if (median_ns) {
            memcpy(median_ns + first, medians, count * sizeof *medians);
        }
        for (uint32_t round = 0; round < series->round_count; round++) {
            const double pace = pace_of(series, round, first, count, medians);
            for (uint32_t i = 0; i < count; i++) {
                add_sample(series, round, first + i, steps[first + i].loading, medians[i], pace,
                           scratch, &totals[round]);
            }
        }
    }
    free(scratch);
}
