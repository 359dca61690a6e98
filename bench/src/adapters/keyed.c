/* One pool for the whole workload, with each type's index as its key. */
#include "adapters/loops/loops.h"

#include <gamepool/keyed.h>

PB_INLINE void *get(const pb_pool *pool) {
    return gp_keyed_get(pool->state, gp_key_id(pool->type));
}

PB_INLINE gp_status put(const pb_pool *pool, void *object) {
    return gp_keyed_return(pool->state, gp_key_id(pool->type), object);
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    gp_keyed *keyed = setup.first_state;
    gp_keyed_desc desc = {.allocator = setup.desc.allocator};
    gp_status status = pool->type == 0 ? gp_keyed_create(&keyed, &desc) : GP_OK;
    pool->state = keyed;
    return status == GP_OK ? gp_keyed_register(keyed, gp_key_id(pool->type), &setup.desc) : status;
}

static void close_pool(const pb_pool *pool) {
    if (pool->type == 0) {
        gp_keyed_destroy(pool->state);
    }
}

static gp_stats stats(const pb_pool *pool) {
    return pool->type == 0 ? gp_keyed_stats(pool->state) : (gp_stats){0};
}

PB_DEFINE_LOOPS(keyed, .get = get, .put = put);

const pb_strategy pb_keyed_strategy = {
    .name = "keyed",
    .summary = "one pool with a checked stack for each type's key",
    .traits = PB_STRATEGY_POOLED | PB_STRATEGY_STABLE,
    PB_LOOPS(keyed),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
