#include "compare/time_noise.h"

#include "compare/pairing.h"
#include "summary/figures.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>

/* The chance that the rounds' scatter alone makes any entrant of the comparison count as slower. */
#define FALSE_ALARM_RATE 0.025

/* A few rounds say little about an entrant's own spread, so it is blended with the scenario's
 * typical one, which counts for this many degrees of freedom at most. */
#define TYPICAL_SPREAD_WEIGHT 8
#define MAX_CORRELATION 0.8

/* A busy neighbour slows pointer chasing more than a dense sweep, and can stay for a whole run, so
 * that the rounds never show it. It does show in the baseline's own time, and in the floor's ratio
 * to it. On a shared virtual machine, these multiples of the two covered how far ratios moved. */
#define DRIFT_FOR_BASELINE 0.4
#define DRIFT_FOR_FLOOR 1.5

/* An entrant's ratios to the baseline, over the rounds of one run. */
typedef struct round_series {
    rp_moments moments;
    double neighbours; /* the products of successive rounds' distances from the mean, summed */
} round_series;

typedef struct time_sample {
    double difference;
    double variance; /* of one round, pooled over both runs */
    size_t degrees;
    double to_difference; /* turns that variance into the difference's */
} time_sample;

static round_series series_of(const rp_summary *summary, const rp_figures *figures) {
    const rp_run_entrant *entrant = figures->entrant;
    const rp_run_entrant *baseline = summary->baseline->entrant;
    const rp_times under = RP_ROUNDS(summary->scenario, baseline, play_ns);
    round_series series = {rp_log_ratios(RP_ROUNDS(summary->scenario, entrant, play_ns), &under),
                           0};
    double previous = 0;
    for (size_t i = 0; i < summary->scenario->round_count; i++) {
        if (entrant->rounds[i].play_ns > 0 && baseline->rounds[i].play_ns > 0) {
            double ratio = entrant->rounds[i].play_ns / baseline->rounds[i].play_ns;
            double distance = log(ratio) - series.moments.mean;
            series.neighbours += previous * distance;
            previous = distance;
        }
    }
    return series;
}

static time_sample sample_time(const rp_scenario_pair *pair, const rp_figures *before,
                               const rp_figures *after) {
    round_series a = series_of(pair->before, before);
    round_series b = series_of(pair->after, after);
    double difference = a.moments.count && b.moments.count ? b.moments.mean - a.moments.mean : NAN;
    if (a.moments.count < 2 || b.moments.count < 2) {
        return (time_sample){difference, NAN, 0, NAN};
    }
    size_t degrees = a.moments.count + b.moments.count - 2;
    double squares = a.moments.squares + b.moments.squares;
    double inverse_rounds = 1 / (double)a.moments.count + 1 / (double)b.moments.count;
    /* Rounds that resemble the one before count for less. The estimate runs low by 1 / rounds. */
    double correlation = squares > 0 ? (a.neighbours + b.neighbours) / squares : 0;
    correlation = fmin(fmax(correlation + inverse_rounds / 2, 0), MAX_CORRELATION);
    return (time_sample){difference, squares / (double)degrees, degrees,
                         inverse_rounds * (1 + correlation) / (1 - correlation)};
}

void rp_pair_measure_noise(rp_scenario_pair *pair) {
    size_t entrant_count = pair->after->scenario->entrant_count;
    double *variances = sc_alloc(entrant_count, sizeof *variances);
    size_t count = 0;
    double floor_shift = 0;
    for (size_t i = 0; i < entrant_count; i++) {
        const rp_figures *after = &pair->after->entrants[i];
        const rp_figures *before = rp_find_entrant(pair->before, after);
        if (before && after != pair->after->baseline) {
            time_sample sample = sample_time(pair, before, after);
            variances[count] = sample.variance;
            count += sample.degrees > 0;
            if (after->entrant->role == RP_ROLE_FLOOR) {
                floor_shift = fmax(floor_shift, fabs(sample.difference));
            }
        }
    }
    pair->typical_variance = count ? rp_quantile(variances, count, 0.5) : 0;
    size_t others = count ? count - 1 : 0;
    pair->typical_weight = others < TYPICAL_SPREAD_WEIGHT ? others : TYPICAL_SPREAD_WEIGHT;
    free(variances);
    double pace = log(pair->after->baseline->frame_ns / pair->before->baseline->frame_ns);
    pair->drift = hypot(DRIFT_FOR_BASELINE * pace, DRIFT_FOR_FLOOR * floor_shift);
}

rp_time_shift rp_time_shift_of(const rp_scenario_pair *pair, const rp_figures *before,
                               const rp_figures *after, size_t tests) {
    time_sample sample = sample_time(pair, before, after);
    if (sample.degrees == 0 || tests == 0) {
        return (rp_time_shift){sample.difference, NAN};
    }
    size_t degrees = sample.degrees + pair->typical_weight;
    double variance = (sample.variance * (double)sample.degrees +
                       pair->typical_variance * (double)pair->typical_weight) /
                      (double)degrees;
    double confidence = 1 - 2 * FALSE_ALARM_RATE / (double)tests; /* Bonferroni's correction */
    double scatter = rp_student_t(confidence, degrees) * sqrt(variance * sample.to_difference);
    double stray = log1p(fmax(pair->before->control_stray, pair->after->control_stray));
    return (rp_time_shift){sample.difference, fmax(hypot(scatter, pair->drift), stray)};
}
