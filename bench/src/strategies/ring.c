/* A ring cannot grow, so it is made as large as the workload's peak, which for a capped type is
 * its cap. Age order is all the bookkeeping that it needs. */
#include "strategies/loop.h"

#include <gamepool/ring.h>

PB_INLINE bool spawn(pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    (void)slot;
    void *object = gp_ring_get(shelf->pool);
    if (object) {
        pb_object_init(object, shelf->size, serial);
    }
    return object != NULL;
}

PB_INLINE gp_status despawn(pb_shelf *shelf, uint32_t slot) {
    (void)slot;
    return gp_ring_return_oldest(shelf->pool);
}

PB_INLINE void each(pb_shelf *shelf, size_t size, uint64_t *sum) {
    gp_span spans[2];
    gp_ring_spans(shelf->pool, spans);
    for (size_t i = 0; i < 2; i++) {
        pb_visit_span(spans[i].data, spans[i].count, spans[i].stride, size, sum);
    }
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    (void)size;
    gp_ring_desc desc = {.object_size = shelf->size, .capacity = shelf->slots ? shelf->slots : 1};
    return gp_ring_init(shelf->pool, &desc);
}

static void close_pool(pb_shelf *shelf) {
    gp_ring_destroy(shelf->pool);
}

static gp_stats stats(const pb_shelf *shelf) {
    return gp_ring_stats(shelf->pool);
}

static void read_object(const pb_shelf *shelf, uint32_t slot, unsigned char *bytes) {
    (void)slot;
    memcpy(bytes, gp_ring_at(shelf->pool, 0), shelf->size);
}

PB_REPLAY_LOOP(ring, .spawn = spawn, .despawn = despawn, .each = each);

const pb_strategy pb_ring_strategy = {
    .name = "ring",
    .summary = "a fixed ring in age order, sized to the peak; only for oldest-first objects",
    .traits =
        PB_STRATEGY_POOLED | PB_STRATEGY_STABLE | PB_STRATEGY_OLDEST_FIRST | PB_STRATEGY_NO_MISSES,
    .pool_bytes = sizeof(gp_ring),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
    .read = read_object,
};
