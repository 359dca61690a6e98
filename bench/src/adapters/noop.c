/* Allocation that costs nothing: the plan's slot is the address, in memory that is already
 * touched. What is left is reading the ops, initialising, the live list and the update. */
#include "adapters/loops/replay.h"

PB_INLINE void *get(const pb_pool *pool, uint32_t slot) {
    return (unsigned char *)pool->state + (size_t)slot * pool->size;
}

PB_INLINE gp_status put(const pb_pool *pool, void *object) {
    (void)pool;
    (void)object;
    return GP_OK;
}

PB_DEFINE_REPLAY_LOOP(noop, .get_slot = get, .put = put);

const pb_strategy pb_noop_strategy = {
    .name = "noop",
    .summary = "no allocation at all: the harness's own cost with a live list",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_STABLE | PB_STRATEGY_ANY_THREAD | PB_STRATEGY_FLOOR,
    .replay = &noop_replay,
};
