/* The path that every x86-64 (SSE2) and every aarch64 (NEON) processor has. */
#include "vector/vector_kernels.h"

#if defined(GP_VECTOR_X86)

#include <emmintrin.h>

#define LANES_NAME "sse2"
#define lanes_load _mm_loadu_ps
#define lanes_store _mm_storeu_ps
#define lanes_splat _mm_set1_ps
#define lanes_sum _mm_add_ps
#define lanes_difference _mm_sub_ps
#define lanes_times _mm_mul_ps
typedef __m128 lanes;

static inline __m128i lanes_positive_pair(lanes low, lanes high) {
    return _mm_packs_epi32(_mm_castps_si128(_mm_cmpgt_ps(low, _mm_setzero_ps())),
                           _mm_castps_si128(_mm_cmpgt_ps(high, _mm_setzero_ps())));
}

/* Writes 16 bytes: 0 for a value above zero, otherwise 1. */
static inline void lanes_store_expired(uint8_t *expired, lanes a, lanes b, lanes c, lanes d) {
    __m128i positive = _mm_packs_epi16(lanes_positive_pair(a, b), lanes_positive_pair(c, d));
    _mm_storeu_si128((__m128i *)expired, _mm_andnot_si128(positive, _mm_set1_epi8(1)));
}

/* A bit for each of 16 bytes that is not zero. */
static inline uint64_t lanes_nonzero_bits(const uint8_t *mask) {
    __m128i zero = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)mask), _mm_setzero_si128());
    return (uint64_t)_mm_movemask_epi8(zero) ^ 0xFFFF;
}

#elif defined(GP_VECTOR_NEON)

#include <arm_neon.h>

#define LANES_NAME "neon"
#define lanes_load vld1q_f32
#define lanes_store vst1q_f32
#define lanes_splat vdupq_n_f32
#define lanes_sum vaddq_f32
#define lanes_difference vsubq_f32
#define lanes_times vmulq_f32
typedef float32x4_t lanes;

static inline uint8x8_t lanes_positive_pair(lanes low, lanes high) {
    return vmovn_u16(vcombine_u16(vmovn_u32(vcgtzq_f32(low)), vmovn_u32(vcgtzq_f32(high))));
}

static inline void lanes_store_expired(uint8_t *expired, lanes a, lanes b, lanes c, lanes d) {
    uint8x16_t positive = vcombine_u8(lanes_positive_pair(a, b), lanes_positive_pair(c, d));
    vst1q_u8(expired, vbicq_u8(vdupq_n_u8(1), positive));
}

static inline uint64_t lanes_nonzero_bits(const uint8_t *mask) {
    static const uint8_t weights[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bytes = vld1q_u8(mask);
    uint8x16_t bits = vandq_u8(vtstq_u8(bytes, bytes), vld1q_u8(weights));
    return (uint64_t)vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

#endif

#ifdef LANES_NAME

static inline lanes lanes_product(lanes a, lanes b) {
    lanes product = lanes_times(a, b);
    GP_VECTOR_ROUND(product);
    return product;
}

static void lanes_add(float *values, float amount, size_t count) {
    lanes amounts = lanes_splat(amount);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        lanes_store(values + i, lanes_sum(lanes_load(values + i), amounts));
    }
    gp_scalar_add(values + i, amount, count - i);
}

static void lanes_add_scaled(float *values, const float *rates, float scale, size_t count) {
    lanes scales = lanes_splat(scale);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        lanes change = lanes_product(lanes_load(rates + i), scales);
        lanes_store(values + i, lanes_sum(lanes_load(values + i), change));
    }
    gp_scalar_add_scaled(values + i, rates + i, scale, count - i);
}

static void lanes_accelerate(float *positions, float *velocities, gp_vector_step step,
                             size_t count) {
    lanes keep = lanes_splat(step.keep);
    lanes gain = lanes_splat(step.gain);
    lanes dt = lanes_splat(step.dt);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        lanes velocity = lanes_sum(lanes_product(lanes_load(velocities + i), keep), gain);
        lanes position = lanes_sum(lanes_load(positions + i), lanes_product(velocity, dt));
        lanes_store(velocities + i, velocity);
        lanes_store(positions + i, position);
    }
    gp_scalar_accelerate(positions + i, velocities + i, step, count - i);
}

static inline lanes lanes_take_from(float *values, lanes amounts) {
    lanes left = lanes_difference(lanes_load(values), amounts);
    lanes_store(values, left);
    return left;
}

static void lanes_count_down(float *values, float amount, size_t count, uint8_t *expired) {
    lanes amounts = lanes_splat(amount);
    size_t i = 0;
    for (; i + 16 <= count; i += 16) {
        lanes a = lanes_take_from(values + i, amounts);
        lanes b = lanes_take_from(values + i + 4, amounts);
        lanes c = lanes_take_from(values + i + 8, amounts);
        lanes d = lanes_take_from(values + i + 12, amounts);
        lanes_store_expired(expired + i, a, b, c, d);
    }
    gp_scalar_count_down(values + i, amount, count - i, expired + i);
}

static void lanes_pack(const uint8_t *mask, size_t count, uint64_t *words) {
    size_t i = 0;
    for (; i + 64 <= count; i += 64) {
        *words++ = lanes_nonzero_bits(mask + i) | lanes_nonzero_bits(mask + i + 16) << 16 |
                   lanes_nonzero_bits(mask + i + 32) << 32 |
                   lanes_nonzero_bits(mask + i + 48) << 48;
    }
    gp_scalar_pack(mask + i, count - i, words);
}

const gp_vector_kernels *gp_vector_four_lanes(void) {
    static const gp_vector_kernels kernels = {LANES_NAME,       lanes_add,        lanes_add_scaled,
                                              lanes_accelerate, lanes_count_down, lanes_pack};
    return &kernels;
}

#else

const gp_vector_kernels *gp_vector_four_lanes(void) {
    return NULL;
}

#endif
