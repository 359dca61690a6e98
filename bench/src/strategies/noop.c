/* Allocation that costs nothing: the plan's slot is the address, in memory that is already
 * touched. What is left is reading the ops, initialising, the live list and the update. */
#include "strategies/loop.h"

PB_INLINE void *get(pb_shelf *shelf, uint32_t slot) {
    return (unsigned char *)shelf->pool + (size_t)slot * shelf->size;
}

PB_INLINE gp_status put(pb_shelf *shelf, void *object) {
    (void)shelf;
    (void)object;
    return GP_OK;
}

PB_REPLAY_LOOP(noop, .get = get, .put = put);

const pb_strategy pb_noop_strategy = {
    .name = "noop",
    .summary = "no allocation at all: the harness's own cost with a live list",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_STABLE | PB_STRATEGY_ANY_THREAD | PB_STRATEGY_FLOOR,
    .loop = &loop,
};
