/* The clocks that time a recorded game. */
#ifndef SCENARIOS_TICKS_H
#define SCENARIOS_TICKS_H

#include <stdint.h>
#include <time.h>

static inline uint64_t sc_clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The cheapest steady counter. `poolbench record` measures its rate. */
static inline uint64_t sc_ticks(void) {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return sc_clock_ns(CLOCK_MONOTONIC);
#endif
}

/* Read after all that comes before it, and before all that follows. Otherwise the processor hides
 * a quick call behind the reading, or puts the game's own waits for memory into it. */
static inline uint64_t sc_ticks_in_order(void) {
#ifdef __x86_64__
    __builtin_ia32_lfence();
    const uint64_t ticks = sc_ticks();
    __builtin_ia32_lfence();
    return ticks;
#else
    return sc_ticks();
#endif
}

#endif
