#include "adapters/loops/loops.h"

#include <malloc.h>

PB_INLINE void *get(const pb_pool *pool) {
    return malloc(pool->size);
}

PB_INLINE gp_status put(const pb_pool *pool, void *object) {
    (void)pool;
    free(object);
    return GP_OK;
}

PB_DEFINE_LOOPS(malloc, .get = get, .put = put);

const pb_strategy pb_malloc_strategy = {
    .name = "malloc",
    .summary = "malloc and free, with a list of the live objects; the baseline",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_STABLE | PB_STRATEGY_ANY_THREAD,
    PB_LOOPS(malloc),
    .usable_bytes = malloc_usable_size,
};
