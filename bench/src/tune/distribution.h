/* Exact quantiles of whole numbers that are mostly small or repeated. Start from a zeroed one. */
#ifndef BENCH_TUNE_DISTRIBUTION_H
#define BENCH_TUNE_DISTRIBUTION_H

#include <stddef.h>
#include <stdint.h>

enum {
    PB_SMALL_VALUES = 1024
};

typedef struct pb_distribution {
    uint64_t small[PB_SMALL_VALUES]; /* how often each occurred */
    struct pb_weighted_value *large;
    size_t large_count;
    size_t large_capacity;
    uint64_t count;
} pb_distribution;

void pb_distribution_add(pb_distribution *distribution, uint32_t value, uint32_t times);

/* The least value that at least `percent` of them do not exceed. NAN when there is none. */
double pb_distribution_percentile(pb_distribution *distribution, uint32_t percent);

void pb_distribution_destroy(pb_distribution *distribution);

#endif
