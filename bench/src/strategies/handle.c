/* The game keeps handles, and the pool itself walks the live objects. */
#include "strategies/pool_desc.h"

#include <gamepool/handle.h>

PB_INLINE bool spawn(pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    void *object = gp_handle_pool_get(shelf->pool, &shelf->handles[slot]);
    if (object) {
        pb_object_init(object, shelf->size, serial);
    }
    return object != NULL;
}

PB_INLINE gp_status despawn(pb_shelf *shelf, uint32_t slot) {
    return gp_handle_pool_return(shelf->pool, shelf->handles[slot]);
}

PB_INLINE void each(pb_shelf *shelf, size_t size, uint64_t *sum) {
    const gp_handle_pool *pool = shelf->pool;
    gp_handle handle = {0};
    for (void *object; (object = gp_handle_pool_next(pool, &handle));) {
        pb_visit(object, size, sum);
    }
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    gp_pool_desc desc = pb_pool_desc(shelf, size);
    return gp_handle_pool_init(shelf->pool, &desc);
}

static void close_pool(pb_shelf *shelf) {
    gp_handle_pool_destroy(shelf->pool);
}

static gp_stats stats(const pb_shelf *shelf) {
    return gp_handle_pool_stats(shelf->pool);
}

static void read_object(const pb_shelf *shelf, uint32_t slot, unsigned char *bytes) {
    const void *object = gp_handle_pool_resolve(shelf->pool, shelf->handles[slot]);
    if (!object) {
        pb_loop_fail(shelf, GP_ERROR_STALE);
    }
    memcpy(bytes, object, shelf->size);
}

PB_REPLAY_LOOP(handle, .spawn = spawn, .despawn = despawn, .each = each);

const pb_strategy pb_handle_strategy = {
    .name = "handle",
    .summary = "generational handles over objects at stable addresses",
    .traits = PB_STRATEGY_POOLED | PB_STRATEGY_STABLE,
    .pool_bytes = sizeof(gp_handle_pool),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
    .read = read_object,
};
