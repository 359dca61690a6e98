/* The stack pool's get and return. A strategy that moves its objects uses them too, for the types
 * that need stable addresses. */
#ifndef BENCH_ADAPTERS_STACK_CALLS_H
#define BENCH_ADAPTERS_STACK_CALLS_H

#include "adapters/loops/calls.h"

#include <gamepool/stack.h>

PB_INLINE void *pb_stack_get(const pb_pool *pool) {
    return gp_stack_get(pool->state);
}

PB_INLINE gp_status pb_stack_put(const pb_pool *pool, void *object) {
    return gp_stack_return(pool->state, object);
}

static const pb_calls pb_stack_calls = {.get = pb_stack_get, .put = pb_stack_put};

#endif
