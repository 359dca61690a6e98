#include "strategies/pool_desc.h"

#include <gamepool/concurrent.h>

PB_INLINE gp_concurrent *pool_of(const pb_shelf *shelf) {
    return *(gp_concurrent **)shelf->pool;
}

PB_INLINE void *get(pb_shelf *shelf, uint32_t slot) {
    (void)slot;
    return gp_concurrent_get(pool_of(shelf));
}

PB_INLINE gp_status put(pb_shelf *shelf, void *object) {
    return gp_concurrent_return(pool_of(shelf), object);
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    gp_pool_desc desc = pb_pool_desc(shelf, size);
    return gp_concurrent_create(shelf->pool, &desc);
}

static void close_pool(pb_shelf *shelf) {
    gp_concurrent_destroy(pool_of(shelf));
}

static gp_stats stats(const pb_shelf *shelf) {
    return gp_concurrent_stats(pool_of(shelf));
}

PB_REPLAY_LOOP(concurrent, .get = get, .put = put);

const pb_strategy pb_concurrent_strategy = {
    .name = "concurrent",
    .summary = "per-thread caches over a shared depot; get and return on any thread",
    .traits =
        PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE | PB_STRATEGY_ANY_THREAD,
    .pool_bytes = sizeof(gp_concurrent *),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
