/* The concurrent pool: plain, checked, and with a live limit. */
#include "adapters/loops/loops.h"

#include <gamepool/concurrent.h>

PB_INLINE void *get(const pb_pool *pool) {
    return gp_concurrent_get(pool->state);
}

PB_INLINE gp_status put(const pb_pool *pool, void *object) {
    return gp_concurrent_return(pool->state, object);
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    gp_concurrent *made = NULL;
    gp_status status = gp_concurrent_create(&made, &setup.desc);
    pool->state = made;
    return status;
}

static gp_status open_checked(pb_pool *pool, pb_pool_setup setup) {
    setup.desc.checked = true;
    return open_pool(pool, setup);
}

/* The limit is the most that the load holds at once, so it has nothing to spare. */
static gp_status open_limited(pb_pool *pool, pb_pool_setup setup) {
    setup.desc.max_live = setup.most_live;
    return open_pool(pool, setup);
}

static void close_pool(const pb_pool *pool) {
    gp_concurrent_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_concurrent_stats(pool->state);
}

PB_DEFINE_LOOPS(concurrent, .get = get, .put = put);

const pb_strategy pb_concurrent_strategy = {
    .name = "concurrent",
    .summary = "per-thread caches over a shared depot; get and return on any thread",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_ADVISED | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE |
              PB_STRATEGY_ANY_THREAD,
    PB_LOOPS(concurrent),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};

const pb_strategy pb_concurrent_checked_strategy = {
    .name = "concurrent_checked",
    .traits =
        PB_STRATEGY_MICRO_ONLY | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE | PB_STRATEGY_ANY_THREAD,
    PB_LOOPS(concurrent),
    .open = open_checked,
    .close = close_pool,
    .stats = stats,
};

const pb_strategy pb_concurrent_limited_strategy = {
    .name = "concurrent_limited",
    .traits =
        PB_STRATEGY_MICRO_ONLY | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE | PB_STRATEGY_ANY_THREAD,
    PB_LOOPS(concurrent),
    .open = open_limited,
    .close = close_pool,
    .stats = stats,
};
