/* The statistics behind every figure. */
#ifndef REPORTS_STATISTICS_H
#define REPORTS_STATISTICS_H

#include <stddef.h>

/* An estimate with its 95% interval. The bounds are NAN with fewer than two samples. */
typedef struct rp_interval {
    double value;
    double low;
    double high;
} rp_interval;

/* The value at `fraction` (0 to 1) of the samples, which it reorders. NAN when there is none. */
double rp_quantile(double *samples, size_t count, double fraction);

/* The mean of independent samples, with Student's interval. */
rp_interval rp_mean(const double *samples, size_t count);

/* The geometric mean of numerators[i] / denominators[i], each pair being one round. */
rp_interval rp_paired_ratio(const double *numerators, const double *denominators, size_t count);

#endif
