/* What micro's loop works on. */
#ifndef BENCH_ADAPTERS_LOOPS_LIVE_SET_H
#define BENCH_ADAPTERS_LOOPS_LIVE_SET_H

#include "adapters/loops/calls.h"

/* The first bytes of every object. Its slot proves that no two owners share it. */
typedef struct pb_head {
    uint64_t stamp; /* the slot in the low half, and the batch that wrote it in the high half */
    uint32_t position;
    uint32_t velocity;
} pb_head;

/* One thread's live objects. */
typedef struct pb_live_set {
    pb_ref *refs;
    uint32_t count;
    const uint32_t *order; /* the slots that PB_BATCH_RETURN_ORDER and PB_BATCH_CHURN visit */
    /* By row, where objects move: returning a chosen one needs this map, and pays for it. */
    pb_ref **owners;
    size_t rows;
    uint64_t serial; /* the high half of the next stamp */
    uint64_t seen;   /* the sum of the stamps that were read back */
    bool failed;     /* a get gave nothing, or a return was refused */
} pb_live_set;

enum {
    PB_BURST = 128 /* objects that one step of churn replaces */
};

/* Each covers the whole set once, but for churn. */
typedef enum pb_batch_kind {
    PB_BATCH_PAIR, /* gets one object and returns it, `count` times */
    PB_BATCH_GET,
    PB_BATCH_GET_WHOLE, /* writes every byte, not just the stamp */
    PB_BATCH_RETURN_LIFO,
    PB_BATCH_RETURN_FIFO,
    PB_BATCH_RETURN_ORDER,
    PB_BATCH_RETURN_READ, /* first in, first out, reading each stamp */
    PB_BATCH_CHURN,
    PB_BATCH_ITERATE
} pb_batch_kind;

typedef struct pb_batch_loop {
    /* The one indirect call of a batch; inside it, get and return are direct or inline. */
    void (*run)(const pb_pool *pool, pb_live_set *set, pb_batch_kind kind);
    const pb_head *(*peek)(const pb_pool *pool, pb_ref ref);
} pb_batch_loop;

#endif
