/* The description that the pointer strategies make their pools from: unlimited and unchecked. */
#ifndef BENCH_STRATEGIES_POOL_DESC_H
#define BENCH_STRATEGIES_POOL_DESC_H

#include "strategies/loop.h"

#include <gamepool/pool_desc.h>

static inline gp_pool_desc pb_pool_desc(const pb_shelf *shelf, pb_pool_size size) {
    return (gp_pool_desc){
        .object_size = shelf->size,
        .alignment = pb_object_alignment(shelf->size),
        .capacity = size.capacity,
        .growth_step = size.growth_step,
    };
}

#endif
