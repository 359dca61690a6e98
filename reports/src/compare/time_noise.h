/* How far an entrant's time, as a share of its baseline's, moves between two runs of the same code.
 * Everything here is a natural logarithm of a ratio. */
#ifndef REPORTS_COMPARE_TIME_NOISE_H
#define REPORTS_COMPARE_TIME_NOISE_H

#include <reports/summary.h>

/* One scenario in both runs. */
typedef struct rp_scenario_pair {
    const rp_summary *before;
    const rp_summary *after;
    /* rp_pair_measure_noise fills the rest. */
    double typical_variance;
    size_t typical_weight;
    double drift;
} rp_scenario_pair;

void rp_pair_measure_noise(rp_scenario_pair *pair);

typedef struct rp_time_shift {
    double difference;
    double noise; /* NAN with fewer than two rounds in either run */
} rp_time_shift;

/* `tests` is how many entrants share the comparison's false-alarm rate. */
rp_time_shift rp_time_shift_of(const rp_scenario_pair *pair, const rp_figures *before,
                               const rp_figures *after, size_t tests);

#endif
