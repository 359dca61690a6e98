#include "adapters/loops/loops.h"

#include <gamepool/thread_local.h>

PB_INLINE void *get(const pb_pool *pool) {
    return gp_thread_local_get(pool->state);
}

PB_INLINE gp_status put(const pb_pool *pool, void *object) {
    return gp_thread_local_return(pool->state, object);
}

/* Without the prewarm, the capacity would be made by the thread's first get, in a timed frame. */
static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    gp_thread_local *made = NULL;
    gp_status status = gp_thread_local_create(&made, &setup.desc);
    pool->state = made;
    return status == GP_OK ? gp_thread_local_prewarm(made, setup.desc.capacity) : status;
}

static void close_pool(const pb_pool *pool) {
    gp_thread_local_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_thread_local_stats(pool->state);
}

PB_DEFINE_LOOPS(thread_local, .get = get, .put = put);

const pb_strategy pb_thread_local_strategy = {
    .name = "thread_local",
    .summary = "a checked stack for each thread; objects never change thread",
    .traits = PB_STRATEGY_COMPARED | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE |
              PB_STRATEGY_OWN_THREAD | PB_STRATEGY_PER_THREAD,
    PB_LOOPS(thread_local),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
