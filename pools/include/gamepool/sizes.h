/* Tuned sizes, for whichever description is given. POOL_X_APPLY in pool_tuning.h uses this, so a
 * game still builds when tuning again advises another kind of pool. */
#ifndef GAMEPOOL_SIZES_H
#define GAMEPOOL_SIZES_H

#include <gamepool/adaptive.h>
#include <gamepool/array.h>
#include <gamepool/columns.h>
#include <gamepool/ecs_pool.h>
#include <gamepool/ring.h>
#include <gamepool/voice.h>

/* A pool_tuning.h that was included first has defined a plainer one. */
#undef GP_APPLY_SIZES

/* `max` is the capacity worth keeping, and `max_live` a cap, or 0 to leave the description's. A
 * ring with a cap holds that many and overwrites its oldest; a sound's cap is its most voices. */
#ifdef __cplusplus
#define GP_APPLY_SIZES(desc, initial, max, growth_step, max_live)                                  \
    gp_private_size(desc, initial, max, growth_step, max_live)
#define GP_PRIVATE_SIZE(kind) gp_private_size
#else
#define GP_APPLY_SIZES(desc, initial, max, growth_step, max_live)                                  \
    _Generic((desc), gp_pool_desc *                                                                \
             : gp_private_size_pool, gp_array_desc *                                               \
             : gp_private_size_array, gp_columns_desc *                                            \
             : gp_private_size_columns, gp_ecs_pool_desc *                                         \
             : gp_private_size_ecs, gp_adaptive_desc *                                             \
             : gp_private_size_adaptive, gp_ring_desc *                                            \
             : gp_private_size_ring, gp_sound_desc *                                               \
             : gp_private_size_sound)(desc, initial, max, growth_step, max_live)
#define GP_PRIVATE_SIZE(kind) gp_private_size_##kind
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GP_PRIVATE_DEFINE_SIZE(kind, type)                                                         \
    static inline void GP_PRIVATE_SIZE(kind)(type * desc, size_t initial, size_t max,              \
                                             size_t growth_step, size_t max_live)
#define GP_PRIVATE_SIZE_GROWING                                                                    \
    (void)max, desc->capacity = initial, desc->growth_step = growth_step,                          \
               desc->max_live = max_live != 0 ? max_live : desc->max_live
// NOLINTEND(bugprone-macro-parentheses)

/* A pool that cannot grow needs room for one object even where tuning saw none. */
static inline size_t gp_private_size_kept(size_t initial, size_t most) {
    size_t kept = initial > most ? initial : most;
    return kept != 0 ? kept : 1;
}

GP_PRIVATE_DEFINE_SIZE(pool, gp_pool_desc) {
    GP_PRIVATE_SIZE_GROWING;
}

GP_PRIVATE_DEFINE_SIZE(array, gp_array_desc) {
    GP_PRIVATE_SIZE_GROWING;
}

GP_PRIVATE_DEFINE_SIZE(columns, gp_columns_desc) {
    GP_PRIVATE_SIZE_GROWING;
}

GP_PRIVATE_DEFINE_SIZE(ecs, gp_ecs_pool_desc) {
    GP_PRIVATE_SIZE_GROWING;
}

GP_PRIVATE_DEFINE_SIZE(adaptive, gp_adaptive_desc) {
    GP_PRIVATE_SIZE(pool)(&desc->pool, initial, max, growth_step, max_live);
    desc->max_capacity = max;
}

GP_PRIVATE_DEFINE_SIZE(ring, gp_ring_desc) {
    (void)growth_step;
    desc->capacity = max_live != 0 ? max_live : gp_private_size_kept(initial, max);
    desc->when_full = max_live != 0 ? GP_RING_OVERWRITE_OLDEST : desc->when_full;
}

GP_PRIVATE_DEFINE_SIZE(sound, gp_sound_desc) {
    (void)growth_step;
    desc->capacity = initial;
    desc->max_voices = max_live != 0 ? max_live : gp_private_size_kept(initial, max);
}

/* Follows GP_APPLY_SIZES for a type that was declared to skip a spawn at its cap: a ring then
 * refuses a get, as the other pools do anyway. */
#undef GP_SKIP_AT_CAP
#ifdef __cplusplus
#define GP_SKIP_AT_CAP(desc) gp_private_skip(desc)
#define GP_PRIVATE_SKIP(kind) gp_private_skip
#else
#define GP_SKIP_AT_CAP(desc)                                                                       \
    _Generic((desc), gp_ring_desc * : gp_private_skip_ring, default : gp_private_skip_other)(desc)
#define GP_PRIVATE_SKIP(kind) gp_private_skip_##kind
#endif

static inline void GP_PRIVATE_SKIP(ring)(gp_ring_desc *desc) {
    desc->when_full = GP_RING_DROP_NEW;
}

static inline void GP_PRIVATE_SKIP(other)(const void *desc) {
    (void)desc;
}

#endif
