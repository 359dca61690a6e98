#include "adapters/loops/loops.h"

#include <gamepool/arena.h>

PB_INLINE void *get(const pb_pool *pool) {
    return gp_arena_get(pool->state, pool->size, pb_object_alignment(pool->size));
}

PB_INLINE gp_status put_all(const pb_pool *pool) {
    gp_arena_reset(pool->state);
    return GP_OK;
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    const gp_arena_desc desc = {.capacity_bytes = setup.desc.capacity * pool->size,
                                .allocator = setup.desc.allocator};
    return gp_arena_init(pool->state, &desc);
}

static void close_pool(const pb_pool *pool) {
    gp_arena_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_arena_stats(pool->state);
}

PB_DEFINE_LOOPS(arena, .get = get, .put_all = put_all);

const pb_strategy pb_arena_strategy = {
    .name = "arena",
    .summary = "a region for each thread and type that is reset at once; only for bulk returns",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE |
              PB_STRATEGY_PER_THREAD | PB_STRATEGY_BULK_ONLY | PB_STRATEGY_UNCOUNTED,
    .state_bytes = sizeof(gp_arena),
    PB_LOOPS(arena),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
