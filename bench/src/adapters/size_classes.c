/* One pool for the whole workload, in which types of one size share their objects. */
#include "adapters/loops/loops.h"

#include <gamepool/size_classes.h>

PB_INLINE void *get(const pb_pool *pool) {
    return gp_size_classes_get(pool->state, pool->size);
}

PB_INLINE gp_status put(const pb_pool *pool, void *object) {
    return gp_size_classes_return(pool->state, object, pool->size);
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    const gp_size_classes_desc desc = {.allocator = setup.desc.allocator};
    gp_status status = pool->type == 0 ? gp_size_classes_init(pool->state, &desc) : GP_OK;
    pool->state = pool->type == 0 ? pool->state : setup.first_state;
    gp_stats shared;
    if (status == GP_OK && gp_size_classes_class_stats(pool->state, pool->size, &shared) == GP_OK) {
        status =
            gp_size_classes_prewarm(pool->state, pool->size, shared.idle + setup.desc.capacity);
    }
    return status;
}

static void close_pool(const pb_pool *pool) {
    if (pool->type == 0) {
        gp_size_classes_destroy(pool->state);
    }
}

static gp_stats stats(const pb_pool *pool) {
    return pool->type == 0 ? gp_size_classes_stats(pool->state) : (gp_stats){0};
}

PB_DEFINE_LOOPS(size_classes, .get = get, .put = put);

const pb_strategy pb_size_classes_strategy = {
    .name = "size_classes",
    .summary = "one pool with a stack for each size, up to 1 KiB",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE,
    .state_bytes = sizeof(gp_size_classes),
    PB_LOOPS(size_classes),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
