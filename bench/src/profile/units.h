/* From the model's whole nanoseconds to a profile's figures. */
#ifndef BENCH_PROFILE_UNITS_H
#define BENCH_PROFILE_UNITS_H

#include "analysis/model.h"

#include <math.h>

/* What only a timed recording holds is NAN in any other. */
static inline double pb_if_timed(bool timed, double figure) {
    return timed ? figure : NAN;
}

static inline double pb_timed_us(bool timed, uint64_t ns) {
    return pb_if_timed(timed, (double)ns / 1e3);
}

static inline double pb_frame_thread_us(bool timed, const pb_heap_use *use) {
    return pb_timed_us(timed, pb_frame_ns(use));
}

static inline rp_heap_use pb_reported_use(bool timed, const pb_heap_use *use) {
    return (rp_heap_use){use->allocations, use->frees, use->allocated_bytes,
                         pb_timed_us(timed, use->allocator_ns)};
}

#endif
