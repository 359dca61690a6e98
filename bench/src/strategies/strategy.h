/* A strategy is a way to hold a workload's objects. Each is one file here, built on loop.h, and
 * one line in strategies.def. */
#ifndef BENCH_STRATEGIES_STRATEGY_H
#define BENCH_STRATEGIES_STRATEGY_H

#include "replay/plan.h"

#include <gamepool/common.h>

#include <stdalign.h>

/* One type's objects on one lane. The arrays are the game's bookkeeping: its time is measured. */
typedef struct pb_shelf {
    void *pool; /* the strategy's pool_bytes, zeroed at first */
    uint32_t size;
    uint32_t live;
    uint32_t *row_of_slot;
    uint32_t *slot_of_row;
    union {
        void **objects;     /* by row: the live list */
        gp_handle *handles; /* by slot */
    };
    uint32_t type;
    uint32_t slots;
} pb_shelf;

/* An object on its way to the other lane. */
typedef struct pb_letter {
    void *object;
    uint32_t slot;
    uint32_t type;
} pb_letter;

typedef struct pb_lane {
    alignas(64) pb_shelf *shelves;
    uint32_t type_count;
    uint32_t serial;
    double frame_seconds;
    pb_letter *outbox;
    size_t outbox_count;
} pb_lane;

/* How one type's pool starts and grows. Zero means the pool's default. */
typedef struct pb_pool_size {
    uint32_t capacity;
    uint32_t growth_step;
} pb_pool_size;

/* Bits of pb_strategy.traits. */
enum {
    PB_STRATEGY_DEFAULT = 1 << 0,      /* measured unless --strategy says otherwise */
    PB_STRATEGY_POOLED = 1 << 1,       /* a gamepool pool */
    PB_STRATEGY_STABLE = 1 << 2,       /* objects keep their addresses */
    PB_STRATEGY_ENTITY = 1 << 3,       /* objects are ECS entities */
    PB_STRATEGY_ANY_THREAD = 1 << 4,   /* gets and returns may be on any threads */
    PB_STRATEGY_OWN_THREAD = 1 << 5,   /* threads may use it if each returns its own objects */
    PB_STRATEGY_OLDEST_FIRST = 1 << 6, /* only the oldest object can be returned */
    PB_STRATEGY_BULK_ONLY = 1 << 7,    /* objects can only be returned all together */
    PB_STRATEGY_NO_MISSES = 1 << 8,    /* keeps no idle objects, so misses mean nothing */
    PB_STRATEGY_FLOOR = 1 << 9         /* holds nothing: shows the harness's own cost */
};

typedef enum pb_pool_scope {
    PB_POOL_PER_TYPE, /* the lanes share it */
    PB_POOL_PER_LANE, /* one for each type and lane */
    PB_POOL_SINGLE    /* every type's shelf has the same one */
} pb_pool_scope;

/* The timed code, which PB_REPLAY_LOOP makes. */
typedef struct pb_loop {
    void (*apply)(pb_lane *lane, const pb_op *ops, size_t count);
    void (*update)(pb_lane *lane);
    uint64_t (*sum)(pb_lane *lane); /* hashes every live object's body */
} pb_loop;

typedef struct pb_strategy {
    const char *name;
    const char *summary;
    uint32_t traits;
    pb_pool_scope scope;
    size_t pool_bytes;
    const pb_loop *loop;
    /* Any of the rest may be NULL. A pool is opened and closed through one of its shelves. */
    gp_status (*open)(pb_shelf *shelf, pb_pool_size size);
    void (*close)(pb_shelf *shelf);
    gp_stats (*stats)(const pb_shelf *shelf);
    gp_status (*prewarm)(pb_shelf *shelf, size_t capacity);
    /* Copies out the object that is about to be returned. NULL when the live list has it in one
     * piece. */
    void (*read)(const pb_shelf *shelf, uint32_t slot, unsigned char *bytes);
    /* What an object really takes, for a strategy that has no statistics. */
    size_t (*usable_bytes)(void *object);
} pb_strategy;

/* NULL past the last, and for an unknown name. */
const pb_strategy *pb_strategy_at(size_t index);
const pb_strategy *pb_strategy_find(const char *name);
const char *pb_strategy_name(size_t index);

#define PB_STRATEGY(name) extern const pb_strategy pb_##name##_strategy;
#include "strategies/strategies.def"
#undef PB_STRATEGY

#endif
