/* The AVX2 path. Only these functions use AVX2, so the default build runs on any x86-64. */
#include "vector/vector_kernels.h"

#ifdef GP_VECTOR_X86

#include <immintrin.h>
#if defined(__clang__) && defined(_MSC_VER)
/* For this target, clang's header leaves out what the whole file is not compiled for. Each of
 * these needs the one before it. */
/* clang-format off */
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
/* clang-format on */
#endif

#if defined(__GNUC__) || defined(__clang__)
#define AVX2_FUNCTION __attribute__((target("avx2")))
#else
#define AVX2_FUNCTION
#endif

#ifdef _MSC_VER
#include <windows.h>

static bool avx2_is_available(void) {
    const DWORD avx2_feature = 40; /* PF_AVX2_INSTRUCTIONS_AVAILABLE, which older SDKs lack */
    return IsProcessorFeaturePresent(avx2_feature) != 0;
}
#else
/* Reads what the compiler's runtime found at start-up, which includes the system's support. */
static bool avx2_is_available(void) {
    return __builtin_cpu_supports("avx2") != 0;
}
#endif

AVX2_FUNCTION static inline __m256 avx2_product(__m256 a, __m256 b) {
    __m256 product = _mm256_mul_ps(a, b);
    GP_VECTOR_ROUND(product);
    return product;
}

AVX2_FUNCTION static void avx2_add(float *values, float amount, size_t count) {
    __m256 amounts = _mm256_set1_ps(amount);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        _mm256_storeu_ps(values + i, _mm256_add_ps(_mm256_loadu_ps(values + i), amounts));
    }
    gp_scalar_add(values + i, amount, count - i);
}

AVX2_FUNCTION static void avx2_add_scaled(float *values, const float *rates, float scale,
                                          size_t count) {
    __m256 scales = _mm256_set1_ps(scale);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __m256 change = avx2_product(_mm256_loadu_ps(rates + i), scales);
        _mm256_storeu_ps(values + i, _mm256_add_ps(_mm256_loadu_ps(values + i), change));
    }
    gp_scalar_add_scaled(values + i, rates + i, scale, count - i);
}

AVX2_FUNCTION static void avx2_accelerate(float *positions, float *velocities, gp_vector_step step,
                                          size_t count) {
    __m256 keep = _mm256_set1_ps(step.keep);
    __m256 gain = _mm256_set1_ps(step.gain);
    __m256 dt = _mm256_set1_ps(step.dt);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __m256 velocity = _mm256_add_ps(avx2_product(_mm256_loadu_ps(velocities + i), keep), gain);
        __m256 position = _mm256_add_ps(_mm256_loadu_ps(positions + i), avx2_product(velocity, dt));
        _mm256_storeu_ps(velocities + i, velocity);
        _mm256_storeu_ps(positions + i, position);
    }
    gp_scalar_accelerate(positions + i, velocities + i, step, count - i);
}

/* Counts eight values down, and gives all ones in the lanes that stay above zero. */
AVX2_FUNCTION static inline __m256i avx2_take_from(float *values, __m256 amounts) {
    __m256 left = _mm256_sub_ps(_mm256_loadu_ps(values), amounts);
    _mm256_storeu_ps(values, left);
    return _mm256_castps_si256(_mm256_cmp_ps(left, _mm256_setzero_ps(), _CMP_GT_OQ));
}

AVX2_FUNCTION static void avx2_count_down(float *values, float amount, size_t count,
                                          uint8_t *expired) {
    __m256 amounts = _mm256_set1_ps(amount);
    /* The packs work within each half of a register, which this order undoes. */
    __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    size_t i = 0;
    for (; i + 32 <= count; i += 32) {
        __m256i a = avx2_take_from(values + i, amounts);
        __m256i b = avx2_take_from(values + i + 8, amounts);
        __m256i c = avx2_take_from(values + i + 16, amounts);
        __m256i d = avx2_take_from(values + i + 24, amounts);
        __m256i positive = _mm256_permutevar8x32_epi32(
            _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d)), order);
        _mm256_storeu_si256((__m256i *)(expired + i),
                            _mm256_andnot_si256(positive, _mm256_set1_epi8(1)));
    }
    gp_scalar_count_down(values + i, amount, count - i, expired + i);
}

AVX2_FUNCTION static inline uint64_t avx2_zero_bits(const uint8_t *mask) {
    __m256i bytes = _mm256_loadu_si256((const __m256i *)mask);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256()));
}

AVX2_FUNCTION static void avx2_pack(const uint8_t *mask, size_t count, uint64_t *words) {
    size_t i = 0;
    for (; i + 64 <= count; i += 64) {
        *words++ = ~(avx2_zero_bits(mask + i) | avx2_zero_bits(mask + i + 32) << 32);
    }
    gp_scalar_pack(mask + i, count - i, words);
}

const gp_vector_kernels *gp_vector_avx2(void) {
    static const gp_vector_kernels kernels = {"avx2",          avx2_add,        avx2_add_scaled,
                                              avx2_accelerate, avx2_count_down, avx2_pack};
    return avx2_is_available() ? &kernels : NULL;
}

#else

const gp_vector_kernels *gp_vector_avx2(void) {
    return NULL;
}

#endif
