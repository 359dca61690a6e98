/* The game keeps handles, and the pool itself walks the live objects. */
#include "adapters/loops/loops.h"

#include <gamepool/handle.h>

PB_INLINE void *get(const pb_pool *pool, gp_handle *handle) {
    return gp_handle_pool_get(pool->state, handle);
}

PB_INLINE gp_status put(const pb_pool *pool, gp_handle handle) {
    return gp_handle_pool_return(pool->state, handle);
}

PB_INLINE void each(const pb_pool *pool, pb_sweep sweep) {
    const gp_handle_pool *handles = pool->state;
    gp_handle handle = {0};
    for (void *object; (object = gp_handle_pool_next(handles, &handle));) {
        pb_visit(object, sweep);
    }
}

static void *find(const pb_pool *pool, pb_ref ref) {
    return gp_handle_pool_resolve(pool->state, ref.handle);
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    return gp_handle_pool_init(pool->state, &setup.desc);
}

static void close_pool(const pb_pool *pool) {
    gp_handle_pool_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_handle_pool_stats(pool->state);
}

PB_DEFINE_LOOPS(handle, .get_handle = get, .put_handle = put, .each = each, .find = find);

const pb_strategy pb_handle_strategy = {
    .name = "handle",
    .summary = "generational handles over objects at stable addresses",
    .traits = PB_STRATEGY_ADVISED | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE | PB_STRATEGY_HANDLES,
    .state_bytes = sizeof(gp_handle_pool),
    PB_LOOPS(handle),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
