/* Seeded random numbers, by SplitMix64. A state may be any number. */
#ifndef BENCH_GENERATED_DICE_H
#define BENCH_GENERATED_DICE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

static inline uint64_t dice_roll(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static inline double dice_between(uint64_t *state, double least, double most) {
    return least + (most - least) * (double)(dice_roll(state) >> 11) * 0x1p-53;
}

static inline uint32_t dice_below(uint64_t *state, uint32_t end) {
    return (uint32_t)(dice_roll(state) % end);
}

static inline bool dice_chance(uint64_t *state, double probability) {
    return dice_between(state, 0, 1) < probability;
}

/* Nearly normal, with a deviation of 1. */
static inline double dice_normal(uint64_t *state) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += dice_between(state, -1, 1);
    }
    return sum;
}

#endif
