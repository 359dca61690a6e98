/* The pieces of a comparison for qsort. */
#ifndef BENCH_ANALYSIS_ORDER_H
#define BENCH_ANALYSIS_ORDER_H

#include <stdint.h>

static inline int pb_rising(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* A NAN ties with everything. */
static inline int pb_most_first(double a, double b) {
    return (a < b) - (a > b);
}

/* The first order, or on a tie the second. */
static inline int pb_then(int first, int second) {
    return first != 0 ? first : second;
}

#endif
