#include "strategies/pool_desc.h"

#include <gamepool/adaptive.h>

PB_INLINE void *get(pb_shelf *shelf, uint32_t slot) {
    (void)slot;
    return gp_adaptive_get(shelf->pool);
}

PB_INLINE gp_status put(pb_shelf *shelf, void *object) {
    return gp_adaptive_return(shelf->pool, object);
}

PB_INLINE void end_frame(pb_shelf *shelf, double seconds) {
    gp_status status = gp_adaptive_update(shelf->pool, seconds);
    if (status != GP_OK) {
        pb_loop_fail(shelf, status);
    }
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    /* The default maximum would shrink a larger pool below its declared start. */
    enum {
        DEFAULT_MAX_CAPACITY = 4096
    };
    gp_adaptive_desc desc = {
        .pool = pb_pool_desc(shelf, size),
        .max_capacity = size.capacity > DEFAULT_MAX_CAPACITY / 2 ? 2 * (size_t)size.capacity : 0,
    };
    return gp_adaptive_init(shelf->pool, &desc);
}

static void close_pool(pb_shelf *shelf) {
    gp_adaptive_destroy(shelf->pool);
}

static gp_stats stats(const pb_shelf *shelf) {
    return gp_adaptive_stats(shelf->pool);
}

PB_REPLAY_LOOP(adaptive, .get = get, .put = put, .end_frame = end_frame);

const pb_strategy pb_adaptive_strategy = {
    .name = "adaptive",
    .summary = "a stack that grows ahead of its recent peaks and shrinks after a lull",
    .traits = PB_STRATEGY_POOLED | PB_STRATEGY_STABLE,
    .pool_bytes = sizeof(gp_adaptive),
    .loop = &loop,
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
};
