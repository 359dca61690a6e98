/* A seeded generator (SplitMix64) that gives the same numbers on every compiler and machine.
 *
 * C leaves the order of a call's arguments, an initialiser's members and an operator's operands
 * open, and gcc and clang differ: draw at most once in a statement. */
#ifndef SCENARIOS_RANDOM_H
#define SCENARIOS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct sc_random {
    uint64_t state;
} sc_random;

/* Scrambles the bits of a value; no two values give the same result. */
static inline uint64_t sc_random_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

/* One seed has many independent streams, so that a part of a simulation can draw without
 * disturbing the others. */
static inline sc_random sc_random_seeded(uint64_t seed, uint64_t stream) {
    return (sc_random){sc_random_mix(sc_random_mix(seed) + stream)};
}

static inline uint64_t sc_random_next(sc_random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return sc_random_mix(random->state);
}

/* From 0 up to, and without, `bound`; 0 for a bound of 0. */
static inline uint32_t sc_random_below(sc_random *random, uint32_t bound) {
    return (uint32_t)(((sc_random_next(random) >> 32) * bound) >> 32);
}

/* From `low` to `high`, both included. */
static inline uint32_t sc_random_between(sc_random *random, uint32_t low, uint32_t high) {
    const uint64_t span = (uint64_t)high - low + 1;
    return low + (uint32_t)(((sc_random_next(random) >> 32) * span) >> 32);
}

/* From 0 up to, and without, 1. */
static inline double sc_random_unit(sc_random *random) {
    return (double)(sc_random_next(random) >> 11) * 0x1p-53;
}

static inline double sc_random_real(sc_random *random, double low, double high) {
    return low + (high - low) * sc_random_unit(random);
}

static inline bool sc_random_chance(sc_random *random, double probability) {
    return sc_random_unit(random) < probability;
}

#endif
