/* Exact quantiles of whole numbers in memory that follows the distinct ones. Start from a zeroed
 * one. */
#ifndef BENCH_TUNE_DISTRIBUTION_H
#define BENCH_TUNE_DISTRIBUTION_H

#include <stddef.h>
#include <stdint.h>

typedef struct pb_distribution {
    struct pb_weighted_value *values; /* an open-addressed table */
    uint32_t capacity, distinct;
    uint64_t count;
} pb_distribution;

void pb_distribution_add(pb_distribution *distribution, uint32_t value, uint64_t times);

/* The least value that at least `percent` of them do not exceed. NAN when there is none. After
 * it, nothing may be added. */
double pb_distribution_percentile(pb_distribution *distribution, uint32_t percent);

void pb_distribution_destroy(pb_distribution *distribution);

#endif
