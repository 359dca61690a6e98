/* The warmer fills pools before a scene needs them, a little each frame.
 *
 * It makes idle capacity through each pool's prewarm: nothing becomes live, and nothing counts as a
 * miss. Use it on the thread that may use its pools. Only create and register allocate. */
#ifndef GAMEPOOL_WARMER_H
#define GAMEPOOL_WARMER_H

#include <gamepool/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The pool registered under `name` should have room for `count` objects. */
typedef struct gp_warm_hint {
    const char *name;
    size_t count;
} gp_warm_hint;

/* Zero means the default. */
typedef struct gp_warmer_desc {
    /* Pass over hints for unregistered names instead of refusing them, as for a generated list
     * that covers more pools than this warmer has. */
    bool skip_unknown;
    /* The clock for time budgets. NULL: the system's monotonic clock. */
    uint64_t (*clock_ns)(void *user);
    void *user;
    gp_allocator allocator;
} gp_warmer_desc;

typedef struct gp_warmer gp_warmer;

/* A NULL description means all defaults. On failure *warmer is NULL. */
GP_API gp_status gp_warmer_create(gp_warmer **warmer, const gp_warmer_desc *desc);

/* Leaves the pools alone. Ignores NULL. */
GP_API void gp_warmer_destroy(gp_warmer *warmer);

/* Copies the name and borrows the pool: unregister it before destroying it. */
GP_API gp_status gp_warmer_register(gp_warmer *warmer, const char *name, gp_pool_ref pool);
GP_API gp_status gp_warmer_unregister(gp_warmer *warmer, const char *name);

/* Replaces the plan: each pool's live plus idle count is to reach its hint. Hints for one pool add
 * up, and what a pool has already counts. The hints are not kept. An unknown name gives
 * GP_ERROR_NOT_FOUND and leaves the old plan. */
GP_API gp_status gp_warmer_begin(gp_warmer *warmer, const gp_warm_hint *hints, size_t hint_count);

/* Makes `budget` objects ready, or all that remain, going through the pools in the order they were
 * registered. SIZE_MAX finishes at once; 0 is GP_ERROR_ARGUMENT, since it never would.
 *
 * A pool that reaches its limit or runs out of memory keeps what it got and leaves the plan, so
 * that a loading screen always ends. The step then gives that error. An ECS pool that a query
 * stands on leaves the plan too, with GP_ERROR_BUSY. Beginning the same hints again tries only what
 * is missing. A pool with plain_malloc is skipped. */
GP_API gp_status gp_warmer_step(gp_warmer *warmer, size_t budget);

/* The same, for about `budget_ns` of time, in batches sized from what each pool has cost so far.
 * Makes at least one object ready however small the budget is. */
GP_API gp_status gp_warmer_step_for(gp_warmer *warmer, uint64_t budget_ns);

/* Objects still to be made ready, as of the last begin or step. */
GP_API size_t gp_warmer_remaining(const gp_warmer *warmer);
GP_API bool gp_warmer_done(const gp_warmer *warmer);

/* From 0 to 1. It never goes back within a plan of hints, and is exactly 1 only when done. */
GP_API float gp_warmer_progress(const gp_warmer *warmer);

/* The name behind this plan's latest failure or a refused hint, or NULL. It is the hint's own
 * pointer for an unknown name, and otherwise lasts while that pool is registered. */
GP_API const char *gp_warmer_failed_name(const gp_warmer *warmer);

#ifdef __cplusplus
}
#endif

#endif
