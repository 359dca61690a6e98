/* The statistics behind every figure. A NAN among the samples makes the result NAN. */
#ifndef REPORTS_STATISTICS_H
#define REPORTS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* An estimate with its 95% interval. The bounds are NAN with fewer than two samples. */
typedef struct rp_interval {
    double value;
    double low;
    double high;
} rp_interval;

typedef enum rp_outcome {
    RP_OUTCOME_UNKNOWN, /* there is no interval */
    RP_OUTCOME_NO_DIFFERENCE,
    RP_OUTCOME_FASTER,
    RP_OUTCOME_SLOWER
} rp_outcome;

/* "faster", "slower" or "no difference"; empty when unknown. */
const char *rp_outcome_name(rp_outcome verdict);

/* The value at `fraction` (0 to 1) of the samples, which it sorts, interpolated between
 * neighbours. NAN when there is none. */
double rp_quantile(double *samples, size_t count, double fraction);

/* The mean of independent samples, with Student's interval. */
rp_interval rp_mean(const double *samples, size_t count);

/* The mean and spread of samples that arrive one at a time. Start from zero. */
typedef struct rp_moments {
    size_t count;
    double mean;
    double squares; /* of the distances from the mean, summed */
} rp_moments;

void rp_moments_add(rp_moments *moments, double sample);
rp_interval rp_moments_interval(const rp_moments *moments);

/* The interval of samples that are logarithms, turned back into a ratio. */
rp_interval rp_moments_ratio(const rp_moments *logarithms);

/* How many standard errors to either side hold `confidence` (such as 0.95) of Student's
 * distribution. NAN with no degree of freedom. */
double rp_student_t(double confidence, size_t degrees_of_freedom);

#endif
