/* Vectorised updates for columns of floats: AVX2 where the processor has it, otherwise SSE2 or
 * NEON, otherwise plain C.
 *
 * Every path rounds each product before it adds, so all give the same bits (a NaN's payload
 * aside). The arrays of a call need no special alignment, and must not overlap. */
#ifndef GAMEPOOL_FLOATS_H
#define GAMEPOOL_FLOATS_H

#include <gamepool/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* values[i] += amount */
GP_API void gp_floats_add(float *values, float amount, size_t count);

/* values[i] += rates[i] * scale */
GP_API void gp_floats_add_scaled(float *values, const float *rates, float scale, size_t count);

/* values[i] -= amount; then expired[i] is 0 if values[i] is above zero and 1 otherwise, which is
 * the mask that gp_columns_return_masked takes. */
GP_API void gp_floats_count_down(float *values, float amount, size_t count, uint8_t *expired);

/* The columns of a particle system, and the forces on it. */
typedef struct gp_particles {
    float *position[3]; /* an axis without a position or a velocity is left out */
    float *velocity[3];
    float *life_s;    /* may be NULL */
    uint8_t *expired; /* may be NULL; written as by gp_floats_count_down */
    size_t count;
    float acceleration[3];
    float drag_per_s;
} gp_particles;

/* On each axis:  velocity = velocity * max(0, 1 - drag_per_s * dt_s) + acceleration * dt_s
 *                position += velocity * dt_s
 * Then it counts life_s down. Without drag and acceleration a velocity is not written. */
GP_API void gp_particles_update(const gp_particles *particles, float dt_s);

/* The path that this processor takes: "avx2", "sse2", "neon" or "scalar". */
GP_API const char *gp_floats_path(void);

#ifdef __cplusplus
}
#endif

#endif
