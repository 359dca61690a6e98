#include "strategies/pool_desc.h"

#include <gamepool/thread_local.h>

PB_INLINE gp_thread_local *pool_of(const pb_shelf *shelf) {
    return *(gp_thread_local **)shelf->pool;
}

PB_INLINE void *get(pb_shelf *shelf, uint32_t slot) {
    (void)slot;
    return gp_thread_local_get(pool_of(shelf));
}

PB_INLINE gp_status put(pb_shelf *shelf, void *object) {
    return gp_thread_local_return(pool_of(shelf), object);
}

/* Without the prewarm, the capacity would be made by the thread's first get, in a timed frame. */
static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    gp_pool_desc desc = pb_pool_desc(shelf, size);
    gp_status status = gp_thread_local_create(shelf->pool, &desc);
    return status == GP_OK ? gp_thread_local_prewarm(pool_of(shelf), size.capacity) : status;
}

static void close_pool(pb_shelf *shelf) {
    gp_thread_local_destroy(pool_of(shelf));
}

static gp_stats stats(const pb_shelf *shelf) {
    return gp_thread_local_stats(pool_of(shelf));
}

PB_REPLAY_LOOP(thread_local, .get = get, .put = put);

const pb_strategy pb_thread_local_strategy = {
    .name = "thread_local",
    .summary = "a checked stack for each thread; objects never change thread",
    .traits = PB_STRATEGY_POOLED | PB_STRATEGY_STABLE | PB_STRATEGY_OWN_THREAD,
    .scope = PB_POOL_PER_LANE,
    .pool_bytes = sizeof(gp_thread_local *),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
