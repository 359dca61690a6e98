/* The loops that have vector paths. Each path finishes the last few rows with the scalar one. */
#ifndef GAMEPOOL_VECTOR_KERNELS_H
#define GAMEPOOL_VECTOR_KERNELS_H

#include <gamepool/floats.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define GP_VECTOR_X86 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define GP_VECTOR_NEON 1
#endif

/* Stops the compiler from fusing this product with a later sum, whatever flags the game builds
 * the library with. MSVC fuses only when asked to. */
#if (defined(__GNUC__) || defined(__clang__)) && defined(GP_VECTOR_X86)
#define GP_VECTOR_ROUND(product) __asm__("" : "+x"(product))
#elif (defined(__GNUC__) || defined(__clang__)) && defined(GP_VECTOR_NEON)
#define GP_VECTOR_ROUND(product) __asm__("" : "+w"(product))
#elif defined(__GNUC__) || defined(__clang__)
#define GP_VECTOR_ROUND(product) __asm__("" : "+m"(product))
#else
#define GP_VECTOR_ROUND(product) ((void)0)
#endif

/* One axis of a particle step: velocity = velocity * keep + gain, position += velocity * dt. */
typedef struct gp_vector_step {
    float keep, gain, dt;
} gp_vector_step;

typedef struct gp_vector_kernels {
    const char *name;
    void (*add)(float *values, float amount, size_t count);
    void (*add_scaled)(float *values, const float *rates, float scale, size_t count);
    void (*accelerate)(float *positions, float *velocities, gp_vector_step step, size_t count);
    void (*count_down)(float *values, float amount, size_t count, uint8_t *expired);
    /* Sets bit i % 64 of words[i / 64] where mask[i] is not zero, and clears all others. */
    void (*pack)(const uint8_t *mask, size_t count, uint64_t *words);
} gp_vector_kernels;

/* The last two are NULL where this processor cannot run them. */
const gp_vector_kernels *gp_vector_scalar(void);
const gp_vector_kernels *gp_vector_four_lanes(void);
const gp_vector_kernels *gp_vector_avx2(void);

const gp_vector_kernels *gp_vector_best(void);

static inline float gp_scalar_product(float a, float b) {
    float product = a * b;
    GP_VECTOR_ROUND(product);
    return product;
}

static inline void gp_scalar_add(float *values, float amount, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] += amount;
    }
}

static inline void gp_scalar_add_scaled(float *values, const float *rates, float scale,
                                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] += gp_scalar_product(rates[i], scale);
    }
}

static inline void gp_scalar_accelerate(float *positions, float *velocities, gp_vector_step step,
                                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        float velocity = gp_scalar_product(velocities[i], step.keep) + step.gain;
        velocities[i] = velocity;
        positions[i] += gp_scalar_product(velocity, step.dt);
    }
}

static inline void gp_scalar_count_down(float *values, float amount, size_t count,
                                        uint8_t *expired) {
    for (size_t i = 0; i < count; i++) {
        float value = values[i] - amount;
        values[i] = value;
        expired[i] = value > 0 ? 0 : 1;
    }
}

static inline void gp_scalar_pack(const uint8_t *mask, size_t count, uint64_t *words) {
    for (size_t first = 0; first < count; first += 64) {
        uint64_t word = 0;
        for (size_t bit = 0; bit < 64 && first + bit < count; bit++) {
            word |= (uint64_t)(mask[first + bit] != 0) << bit;
        }
        words[first / 64] = word;
    }
}

#endif
