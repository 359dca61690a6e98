#include "strategies/pool_desc.h"

#include <gamepool/stack.h>

PB_INLINE void *get(pb_shelf *shelf, uint32_t slot) {
    (void)slot;
    return gp_stack_get(shelf->pool);
}

PB_INLINE gp_status put(pb_shelf *shelf, void *object) {
    return gp_stack_return(shelf->pool, object);
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    gp_pool_desc desc = pb_pool_desc(shelf, size);
    return gp_stack_init(shelf->pool, &desc);
}

static void close_pool(pb_shelf *shelf) {
    gp_stack_destroy(shelf->pool);
}

static gp_stats stats(const pb_shelf *shelf) {
    return gp_stack_stats(shelf->pool);
}

static gp_status prewarm(pb_shelf *shelf, size_t capacity) {
    return gp_stack_prewarm(shelf->pool, capacity);
}

PB_REPLAY_LOOP(stack, .get = get, .put = put);

const pb_strategy pb_stack_strategy = {
    .name = "stack",
    .summary = "a stack of idle objects at stable addresses",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE,
    .pool_bytes = sizeof(gp_stack),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
    .prewarm = prewarm,
};
