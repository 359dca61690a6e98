/* A subject is a pool or an allocator as the micro-benchmarks and the peer benchmarks drive it. */
#ifndef BENCH_MICRO_SUBJECT_H
#define BENCH_MICRO_SUBJECT_H

#include <gamepool/pool_desc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The first bytes of every object. Its slot proves that no two owners share it. */
typedef struct pb_head {
    uint64_t stamp; /* the slot in the low half, and the batch that wrote it in the high half */
    uint32_t position;
    uint32_t velocity;
} pb_head;

/* How the game remembers one live object. */
typedef union pb_ref {
    void *pointer;
    gp_handle handle;
    size_t row;
} pb_ref;

/* One thread's live objects. */
typedef struct pb_live_set {
    pb_ref *refs;
    uint32_t count;
    const uint32_t *order; /* the slots that PB_LOOP_RETURN_ORDER and PB_LOOP_CHURN visit */
    size_t object_size;
    uint64_t serial; /* the high half of the next stamp */
    uint64_t seen;   /* the sum of the stamps that were read back */
    bool failed;     /* a get gave nothing, or a return was refused */
} pb_live_set;

enum {
    PB_BURST = 128 /* objects that one step of churn replaces */
};

/* Each loop covers the whole set once, but for churn. */
typedef enum pb_batch_loop {
    PB_LOOP_PAIR, /* gets one object and returns it, `count` times */
    PB_LOOP_GET,
    PB_LOOP_GET_WHOLE, /* writes every byte, not just the stamp */
    PB_LOOP_RETURN_LIFO,
    PB_LOOP_RETURN_FIFO,
    PB_LOOP_RETURN_ORDER,
    PB_LOOP_RETURN_READ, /* first in, first out, reading each stamp */
    PB_LOOP_CHURN,
    PB_LOOP_ITERATE
} pb_batch_loop;

typedef enum pb_sharing {
    PB_SHARING_NONE,
    PB_SHARING_PER_THREAD, /* any thread, but an object goes back where it came from */
    PB_SHARING_FULL
} pb_sharing;

typedef enum pb_returns {
    PB_RETURNS_ANY,
    PB_RETURNS_TOGETHER /* a whole batch at a time, oldest first */
} pb_returns;

typedef struct pb_subject_setup {
    size_t object_size;
    size_t most_live; /* sizes the adapter's own tables, and no pool that can grow */
    size_t capacity;
    gp_allocator allocator;
} pb_subject_setup;

typedef struct pb_subject {
    const char *name;
    pb_sharing sharing;
    pb_returns returns;
    void *(*create)(const pb_subject_setup *setup); /* NULL on failure */
    void (*destroy)(void *pool);
    /* The one indirect call of a batch; inside it, get and return are direct or inline. */
    void (*run)(void *pool, pb_live_set *set, pb_batch_loop loop);
    const pb_head *(*peek)(void *pool, const pb_ref *ref);
    gp_stats (*stats)(void *pool); /* NULL for what is not one of gamepool's pools */
} pb_subject;

#define PB_SUBJECT(name) extern const pb_subject pb_##name##_subject;
#include "micro/subjects.def"
#undef PB_SUBJECT

/* The strategies of `poolbench micro`, ending in NULL. The first is malloc. */
extern const pb_subject *const pb_subjects[];

/* NULL when there is none of that name. */
const pb_subject *pb_subject_find(const char *name);

/* An unlimited, unchecked pool with the default growth. */
gp_pool_desc pb_subject_desc(const pb_subject_setup *setup);

#ifdef __cplusplus
}
#endif

#endif
