/* A ring cannot grow, so it is made as large as the workload's peak, which for a capped type is
 * its cap. Age order is all the bookkeeping that it needs. */
#include "adapters/loops/loops.h"

#include <gamepool/ring.h>

PB_INLINE void *get(const pb_pool *pool) {
    return gp_ring_get(pool->state);
}

PB_INLINE gp_status put(const pb_pool *pool) {
    return gp_ring_return_oldest(pool->state);
}

PB_INLINE void each(const pb_pool *pool, pb_sweep sweep) {
    gp_span spans[2];
    gp_ring_spans(pool->state, spans);
    for (size_t i = 0; i < 2; i++) {
        pb_visit_span(spans[i], sweep);
    }
}

static void *find_oldest(const pb_pool *pool, pb_ref ref) {
    (void)ref;
    return gp_ring_at(pool->state, 0);
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    gp_ring_desc desc = {.object_size = pool->size,
                         .capacity = setup.most_live ? setup.most_live : 1,
                         .allocator = setup.desc.allocator};
    return gp_ring_init(pool->state, &desc);
}

static void close_pool(const pb_pool *pool) {
    gp_ring_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_ring_stats(pool->state);
}

PB_DEFINE_LOOPS(ring, .get = get, .put_oldest = put, .each = each, .find = find_oldest);

const pb_strategy pb_ring_strategy = {
    .name = "ring",
    .summary = "a fixed ring in age order, sized to the peak; only for oldest-first objects",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE |
              PB_STRATEGY_OLDEST_FIRST | PB_STRATEGY_NO_MISSES,
    .state_bytes = sizeof(gp_ring),
    PB_LOOPS(ring),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
