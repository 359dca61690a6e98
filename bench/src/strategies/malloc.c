#include "strategies/loop.h"

#include <malloc.h>

PB_INLINE void *get(pb_shelf *shelf, uint32_t slot) {
    (void)slot;
    return malloc(shelf->size);
}

PB_INLINE gp_status put(pb_shelf *shelf, void *object) {
    (void)shelf;
    free(object);
    return GP_OK;
}

PB_REPLAY_LOOP(malloc, .get = get, .put = put);

const pb_strategy pb_malloc_strategy = {
    .name = "malloc",
    .summary = "malloc and free, with a list of the live objects; the baseline",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_STABLE | PB_STRATEGY_ANY_THREAD,
    .loop = &loop,
    .usable_bytes = malloc_usable_size,
};
