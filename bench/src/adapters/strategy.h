/* A strategy is a way to hold objects. Each is one adapter file here and one line in
 * strategies.def. The replay's loop and micro's are both built from it: see loops/loops.h. */
#ifndef BENCH_ADAPTERS_STRATEGY_H
#define BENCH_ADAPTERS_STRATEGY_H

#include <gamepool/pool_desc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where one type's objects come from. */
typedef struct pb_pool {
    void *state; /* the strategy's state_bytes, zeroed; `open` may point it elsewhere */
    uint32_t size;
    uint32_t type;
} pb_pool;

/* How one type's pool starts and grows. Zero means the pool's default. */
typedef struct pb_pool_size {
    uint32_t capacity;
    uint32_t growth_step;
} pb_pool_size;

typedef struct pb_pool_setup {
    gp_pool_desc desc; /* unlimited and unchecked */
    size_t most_live;  /* sizes no pool that can grow */
    bool for_batches;  /* micro's objects have a head where the replay's have a body */
    void *first_state; /* of type 0's pool, for a strategy that has one pool for all types */
} pb_pool_setup;

/* Bits of pb_strategy.traits. */
enum {
    PB_STRATEGY_DEFAULT = 1 << 0,    /* `run` measures it unless --strategy says otherwise */
    PB_STRATEGY_MICRO_ONLY = 1 << 1, /* `run` does not know it */
    PB_STRATEGY_FLOOR = 1 << 2,      /* holds nothing: shows the replay's own cost */
    PB_STRATEGY_ADVISED = 1 << 3,    /* `tune` may recommend it */
    PB_STRATEGY_COMPARED = 1 << 4,   /* `tune` times it beside those */

    PB_STRATEGY_POOLED = 1 << 5,     /* a gamepool pool */
    PB_STRATEGY_STABLE = 1 << 6,     /* objects keep their addresses */
    PB_STRATEGY_HANDLES = 1 << 7,    /* the game keeps handles in place of its pointers */
    PB_STRATEGY_ENTITY = 1 << 8,     /* objects are ECS entities */
    PB_STRATEGY_ELASTIC = 1 << 9,    /* gives memory back after a lull */
    PB_STRATEGY_NO_MISSES = 1 << 10, /* keeps no idle objects, so misses mean nothing */
    PB_STRATEGY_UNCOUNTED = 1 << 11, /* its statistics have no live count */

    PB_STRATEGY_ANY_THREAD = 1 << 12,   /* gets and returns may be on any threads */
    PB_STRATEGY_OWN_THREAD = 1 << 13,   /* threads may share one pool if each returns its own */
    PB_STRATEGY_PER_THREAD = 1 << 14,   /* each thread of a replay opens a pool of its own */
    PB_STRATEGY_OLDEST_FIRST = 1 << 15, /* only the oldest object can be returned */
    PB_STRATEGY_BULK_ONLY = 1 << 16,    /* objects can only be returned all together */
    PB_STRATEGY_IN_PARTS = 1 << 17,     /* the updated bytes lie apart from the rest */
    PB_STRATEGY_PLUGIN = 1 << 18,
    PB_STRATEGY_ORDERED = PB_STRATEGY_OLDEST_FIRST | PB_STRATEGY_BULK_ONLY
};

typedef struct pb_strategy {
    const char *name;
    const char *summary;
    uint32_t traits;
    size_t state_bytes;
    const struct pb_replay_loop *replay;
    const struct pb_batch_loop *batches;
    /* Any of the rest may be NULL. */
    gp_status (*open)(pb_pool *pool, pb_pool_setup setup);
    void (*close)(const pb_pool *pool);
    gp_stats (*stats)(const pb_pool *pool);
    gp_status (*prewarm)(const pb_pool *pool, size_t capacity);
    /* What an object really takes, for a strategy that has no statistics. */
    size_t (*usable_bytes)(void *object);
} pb_strategy;

/* The strategies that replay workloads. NULL past the last, and for an unknown name. */
const pb_strategy *pb_strategy_at(size_t index);
const pb_strategy *pb_strategy_find(const char *name);
const char *pb_strategy_name(size_t index);

/* Lists one more, after ours. Gives false if there is no room. */
bool pb_strategy_add(const pb_strategy *strategy);

/* The same for those that `poolbench micro` times, of which the first is malloc. */
const pb_strategy *pb_micro_strategy_at(size_t index);
const pb_strategy *pb_micro_strategy_find(const char *name);
const char *pb_micro_strategy_name(size_t index);

#define PB_STRATEGY(name) extern const pb_strategy pb_##name##_strategy;
#include "adapters/strategies.def"
#undef PB_STRATEGY

#ifdef __cplusplus
}
#endif

#endif
