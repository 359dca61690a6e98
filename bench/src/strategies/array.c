#include "strategies/loop.h"

#include <gamepool/array.h>

PB_INLINE bool spawn(pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    void *object = gp_array_get(shelf->pool);
    if (object) {
        pb_object_init(object, shelf->size, serial);
        pb_rows_add(shelf, slot);
    }
    return object != NULL;
}

PB_INLINE gp_status despawn(pb_shelf *shelf, uint32_t slot) {
    return gp_array_return(shelf->pool, pb_rows_remove(shelf, slot));
}

PB_INLINE void each(pb_shelf *shelf, size_t size, uint64_t *sum) {
    gp_span span = gp_array_span(shelf->pool);
    pb_visit_span(span.data, span.count, span.stride, size, sum);
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    gp_array_desc desc = {
        .object_size = shelf->size,
        .capacity = size.capacity,
        .growth_step = size.growth_step,
    };
    return gp_array_init(shelf->pool, &desc);
}

static void close_pool(pb_shelf *shelf) {
    gp_array_destroy(shelf->pool);
}

static gp_stats stats(const pb_shelf *shelf) {
    return gp_array_stats(shelf->pool);
}

static void read_object(const pb_shelf *shelf, uint32_t slot, unsigned char *bytes) {
    memcpy(bytes, gp_array_at(shelf->pool, shelf->row_of_slot[slot]), shelf->size);
}

PB_REPLAY_LOOP(array, .spawn = spawn, .despawn = despawn, .each = each);

const pb_strategy pb_array_strategy = {
    .name = "array",
    .summary = "a dense struct array with swap-removal; objects move",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED,
    .pool_bytes = sizeof(gp_array),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
    .read = read_object,
};
