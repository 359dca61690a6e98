/* One pool for the whole workload, with each type's index as its key. */
#include "strategies/pool_desc.h"

#include <gamepool/keyed.h>

PB_INLINE gp_keyed *pool_of(const pb_shelf *shelf) {
    return *(gp_keyed **)shelf->pool;
}

PB_INLINE void *get(pb_shelf *shelf, uint32_t slot) {
    (void)slot;
    return gp_keyed_get(pool_of(shelf), gp_key_id(shelf->type));
}

PB_INLINE gp_status put(pb_shelf *shelf, void *object) {
    return gp_keyed_return(pool_of(shelf), gp_key_id(shelf->type), object);
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    gp_status status = shelf->type == 0 ? gp_keyed_create(shelf->pool, &(gp_keyed_desc){0}) : GP_OK;
    gp_pool_desc desc = pb_pool_desc(shelf, size);
    return status == GP_OK ? gp_keyed_register(pool_of(shelf), gp_key_id(shelf->type), &desc)
                           : status;
}

static void close_pool(pb_shelf *shelf) {
    if (shelf->type == 0) {
        gp_keyed_destroy(pool_of(shelf));
    }
}

static gp_stats stats(const pb_shelf *shelf) {
    return shelf->type == 0 ? gp_keyed_stats(pool_of(shelf)) : (gp_stats){0};
}

PB_REPLAY_LOOP(keyed, .get = get, .put = put);

const pb_strategy pb_keyed_strategy = {
    .name = "keyed",
    .summary = "one pool with a checked stack for each type's key",
    .traits = PB_STRATEGY_POOLED | PB_STRATEGY_STABLE,
    .scope = PB_POOL_SINGLE,
    .pool_bytes = sizeof(gp_keyed *),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
