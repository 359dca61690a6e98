#include "adapters/loops/loops.h"

#include <gamepool/adaptive.h>

PB_INLINE void *get(const pb_pool *pool) {
    return gp_adaptive_get(pool->state);
}

PB_INLINE gp_status put(const pb_pool *pool, void *object) {
    return gp_adaptive_return(pool->state, object);
}

PB_INLINE gp_status end_frame(const pb_pool *pool, double seconds) {
    return gp_adaptive_update(pool->state, seconds);
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    /* The default maximum would shrink a larger pool below its declared start. */
    enum {
        DEFAULT_MAX_CAPACITY = 4096
    };
    size_t twice = 2 * setup.desc.capacity;
    gp_adaptive_desc desc = {.pool = setup.desc,
                             .max_capacity = twice > DEFAULT_MAX_CAPACITY ? twice : 0};
    return gp_adaptive_init(pool->state, &desc);
}

static void close_pool(const pb_pool *pool) {
    gp_adaptive_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_adaptive_stats(pool->state);
}

PB_DEFINE_LOOPS(adaptive, .get = get, .put = put, .end_frame = end_frame);

const pb_strategy pb_adaptive_strategy = {
    .name = "adaptive",
    .summary = "a stack that grows ahead of its recent peaks and shrinks after a lull",
    .traits = PB_STRATEGY_COMPARED | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE | PB_STRATEGY_ELASTIC,
    .state_bytes = sizeof(gp_adaptive),
    PB_LOOPS(adaptive),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
