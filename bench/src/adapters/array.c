#include "adapters/loops/loops.h"
#include "adapters/stack_calls.h"

#include <gamepool/array.h>

PB_INLINE void *get(const pb_pool *pool) {
    return gp_array_get(pool->state);
}

PB_INLINE gp_status put(const pb_pool *pool, size_t row) {
    return gp_array_return(pool->state, row);
}

PB_INLINE void each(const pb_pool *pool, pb_sweep sweep) {
    pb_visit_span(gp_array_span(pool->state), sweep);
}

static void *find(const pb_pool *pool, pb_ref ref) {
    return gp_array_at(pool->state, ref.row);
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    gp_array_desc desc = {.object_size = pool->size,
                          .capacity = setup.desc.capacity,
                          .growth_step = setup.desc.growth_step,
                          .allocator = setup.desc.allocator};
    return gp_array_init(pool->state, &desc);
}

static void close_pool(const pb_pool *pool) {
    gp_array_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_array_stats(pool->state);
}

PB_DEFINE_LOOPS(array, .get = get, .put_row = put, .each = each, .find = find,
                .for_stable_types = &pb_stack_calls);

const pb_strategy pb_array_strategy = {
    .name = "array",
    .summary = "a dense struct array with swap-removal; objects move",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_ADVISED | PB_STRATEGY_POOLED,
    .state_bytes = sizeof(gp_array),
    PB_LOOPS(array),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
