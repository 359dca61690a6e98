/* Pools by size, for a game that is not rebuilt. Each thread keeps a list of idle blocks for each
 * pool, over a shared gp_stack. A pool has a range of addresses to itself, so a subtraction tells
 * whose a block is. Pool 0 stands for none. */
#ifndef BENCH_PRELOAD_POOLS_POOLS_H
#define BENCH_PRELOAD_POOLS_POOLS_H

#include "game/scoreboard.h"

#pragma GCC visibility push(hidden)

enum {
    PB_RANGE_SHIFT = 30 /* beyond this many bytes, a size goes to the next malloc */
};

typedef struct pb_idle_list {
    void *first; /* each block starts with the address of the next */
    size_t room; /* for more, before some go back to the stack */
} pb_idle_list;

typedef struct pb_pool_map {
    uintptr_t start; /* of the range that pool 0 would have */
    size_t count;    /* with pool 0; 0 until the pools are ready */
    uint32_t bytes[PB_MOST_POOLS + 1];
    uint8_t of_class[PB_SIZE_CLASSES + 1];
} pb_pool_map;

extern pb_pool_map pb_pools;
extern _Thread_local pb_idle_list pb_idle[PB_MOST_POOLS + 1];

void *pb_pool_get_slowly(size_t pool);
void pb_pool_put_slowly(size_t pool, void *block);

#pragma GCC visibility pop

static inline size_t pb_pool_for(size_t bytes) {
    return pb_pools.of_class[pb_size_class(bytes)];
}

static inline size_t pb_pool_of(const void *block) {
    const size_t pool = ((uintptr_t)block - pb_pools.start) >> PB_RANGE_SHIFT;
    return pool < pb_pools.count ? pool : 0;
}

/* Gives NULL if the thread has none at hand, as for pool 0. */
static inline void *pb_pool_get_quickly(size_t pool) {
    pb_idle_list *idle = &pb_idle[pool];
    void *block = idle->first;
    if (__builtin_expect(block != NULL, 1)) {
        idle->first = *(void **)block;
        idle->room++;
    }
    return block;
}

static inline void pb_pool_put(size_t pool, void *block) {
    pb_idle_list *idle = &pb_idle[pool];
    if (__builtin_expect(idle->room == 0, 0)) {
        pb_pool_put_slowly(pool, block);
        return;
    }
    *(void **)block = idle->first;
    idle->first = block;
    idle->room--;
}

#endif
