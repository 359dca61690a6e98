#include "adapters/loops/loops.h"

#include <gamepool/scoped.h>

PB_INLINE void *get(const pb_pool *pool) {
    return gp_scoped_get(pool->state);
}

PB_INLINE gp_status put_all(const pb_pool *pool) {
    return gp_scoped_return_all(pool->state);
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    return gp_scoped_init(pool->state, &setup.desc);
}

static void close_pool(const pb_pool *pool) {
    gp_scoped_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_scoped_stats(pool->state);
}

PB_DEFINE_LOOPS(scoped, .get = get, .put_all = put_all);

const pb_strategy pb_scoped_strategy = {
    .name = "scoped",
    .summary = "a pool for each thread that returns everything at once; only for bulk returns",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE |
              PB_STRATEGY_PER_THREAD | PB_STRATEGY_BULK_ONLY,
    .state_bytes = sizeof(gp_scoped),
    PB_LOOPS(scoped),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
