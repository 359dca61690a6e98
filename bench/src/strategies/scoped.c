#include "strategies/pool_desc.h"

#include <gamepool/scoped.h>

PB_INLINE void *get(pb_shelf *shelf, uint32_t slot) {
    (void)slot;
    return gp_scoped_get(shelf->pool);
}

/* Reached only where a file's bulk-return marker does not fit its events. */
PB_INLINE gp_status put(pb_shelf *shelf, void *object) {
    (void)shelf;
    (void)object;
    return GP_ERROR_ARGUMENT;
}

PB_INLINE void put_all(pb_shelf *shelf) {
    gp_scoped_return_all(shelf->pool);
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    gp_pool_desc desc = pb_pool_desc(shelf, size);
    return gp_scoped_init(shelf->pool, &desc);
}

static void close_pool(pb_shelf *shelf) {
    gp_scoped_destroy(shelf->pool);
}

static gp_stats stats(const pb_shelf *shelf) {
    return gp_scoped_stats(shelf->pool);
}

PB_REPLAY_LOOP(scoped, .get = get, .put = put, .put_all = put_all);

const pb_strategy pb_scoped_strategy = {
    .name = "scoped",
    .summary = "a pool for each thread that returns everything at once; only for bulk returns",
    .traits =
        PB_STRATEGY_POOLED | PB_STRATEGY_STABLE | PB_STRATEGY_OWN_THREAD | PB_STRATEGY_BULK_ONLY,
    .scope = PB_POOL_PER_LANE,
    .pool_bytes = sizeof(gp_scoped),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
