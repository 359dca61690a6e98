#ifndef BENCH_SYSTEM_CLOCK_H
#define BENCH_SYSTEM_CLOCK_H

#include <stdint.h>
#include <time.h>

/* Monotonic. A read costs 12 to 29 ns and may tick in 10 ns steps: never time one operation. */
static inline int64_t pb_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
