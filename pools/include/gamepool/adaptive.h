/* The adaptive pool: a stack pool that sizes itself from its recent peaks. It grows ahead of
 * demand and gives memory back after a lull. It reads no clock, so the same calls always lead to
 * the same capacity. For one thread at a time. */
#ifndef GAMEPOOL_ADAPTIVE_H
#define GAMEPOOL_ADAPTIVE_H

#include <gamepool/stack.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GP_ADAPTIVE_MAX_INTERVALS 32

/* Zero means the default. Use is the window's highest live count over the capacity. A peak between
 * two updates counts too. Shrinking aims at a use midway between the two thresholds. */
typedef struct gp_adaptive_desc {
    gp_pool_desc pool;       /* a buffer or max_idle gives GP_ERROR_ARGUMENT */
    double interval_s;       /* 10 */
    size_t window_intervals; /* 6; at most GP_ADAPTIVE_MAX_INTERVALS */
    size_t min_intervals;    /* 3: nothing is resized before this many have passed */
    double grow_above;       /* 0.85: with more use, the capacity is multiplied by... */
    double growth_factor;    /* 1.5, but only up to its largest so far if that is enough */
    double shrink_below;     /* 0.25: with less use, idle chunks are released */
    size_t min_capacity;     /* 16: made ready at once, and kept by every update */
    /* Bounds the capacity that is kept, and refuses no get. 0: 4,096, or pool.capacity or the
     * largest prewarm if that is more. */
    size_t max_capacity;
} gp_adaptive_desc;

/* The fields are private. The struct may be moved between calls, but not copied. */
typedef struct gp_adaptive {
    size_t peak; /* of the current interval */
    gp_stack stack;
    double elapsed_s, interval_s, grow_above, growth_factor, shrink_below;
    size_t window_intervals, min_intervals, min_capacity, max_capacity;
    size_t largest_capacity; /* so far */
    bool max_is_default;
    size_t intervals; /* finished so far */
    size_t peaks[GP_ADAPTIVE_MAX_INTERVALS];
} gp_adaptive;

/* As gp_stack_init and gp_stack_destroy. */
GP_API gp_status gp_adaptive_init(gp_adaptive *pool, const gp_adaptive_desc *desc);
GP_API size_t gp_adaptive_destroy(gp_adaptive *pool);

/* Call it once a frame, with the time since the last call. O(1), except at the end of an interval,
 * when it may prewarm or trim. It never changes the live count. GP_ERROR_ARGUMENT for a time that
 * is negative or not finite; GP_ERROR_MEMORY if it could not grow as far as it meant to. */
GP_API gp_status gp_adaptive_update(gp_adaptive *pool, double elapsed_s);

/* As the stack pool's calls. Prewarm adds several small chunks, so that they can be released
 * separately; if memory runs out, it keeps those that it has made. */
static inline void *gp_adaptive_get(gp_adaptive *pool);
static inline gp_status gp_adaptive_return(gp_adaptive *pool, void *object);
GP_API size_t gp_adaptive_get_many(gp_adaptive *pool, void **objects, size_t count);
GP_API gp_status gp_adaptive_return_many(gp_adaptive *pool, void *const *objects, size_t count);
GP_API gp_status gp_adaptive_return_all(gp_adaptive *pool);
GP_API bool gp_adaptive_owns(const gp_adaptive *pool, const void *object);
static inline void *gp_adaptive_next(gp_adaptive *pool, gp_walk *walk);
GP_API gp_status gp_adaptive_set_hooks(gp_adaptive *pool, const gp_hooks *hooks);
GP_API gp_status gp_adaptive_prewarm(gp_adaptive *pool, size_t capacity);
GP_API size_t gp_adaptive_trim(gp_adaptive *pool, size_t keep_idle);
GP_API gp_stats gp_adaptive_stats(const gp_adaptive *pool);
GP_API gp_pool_ref gp_adaptive_ref(gp_adaptive *pool);

static inline void *gp_adaptive_get(gp_adaptive *pool) {
    void *object = gp_stack_get(&pool->stack);
    size_t live = pool->stack.used - pool->stack.count; /* without max_idle, no single is idle */
    pool->peak = live > pool->peak ? live : pool->peak;
    return object;
}

static inline gp_status gp_adaptive_return(gp_adaptive *pool, void *object) {
    return gp_stack_return(&pool->stack, object);
}

static inline void *gp_adaptive_next(gp_adaptive *pool, gp_walk *walk) {
    return gp_stack_next(&pool->stack, walk);
}

#ifdef __cplusplus
}
#endif

#endif
