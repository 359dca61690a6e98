/* What an adapter hands the timed loops: a constant struct of inline functions, so that the
 * compiler leaves no indirect call per object. One would cost as much as a pool operation. */
#ifndef BENCH_ADAPTERS_LOOPS_CALLS_H
#define BENCH_ADAPTERS_LOOPS_CALLS_H

#include "adapters/strategy.h"

#define PB_INLINE static inline __attribute__((always_inline))

/* How the game remembers one live object. */
typedef union pb_ref {
    void *pointer;
    gp_handle handle;
    size_t row;
} pb_ref;

/* Live objects of one type: `count` from `first` on, `stride` bytes apart, or if `first` is NULL
 * wherever `pointers` say. */
typedef struct pb_objects {
    void *first;
    void *const *pointers;
    size_t count, stride, size;
} pb_objects;

typedef void pb_user_update(const pb_objects *objects);

/* What a sweep does to each live object. Inlining leaves only one of the four. */
typedef struct pb_sweep {
    size_t size;            /* of the part that it touches: the body, or all of any other object */
    uint64_t *sum;          /* if not NULL, it adds each object's hash to this, and updates none */
    bool in_batches;        /* micro's update, not the replay's */
    pb_user_update *update; /* if not NULL, a plug-in's update in place of ours */
} pb_sweep;

typedef struct pb_calls {
    /* One of these gives a new object, or its first part; NULL on failure. */
    void *(*get)(const pb_pool *pool);
    void *(*get_handle)(const pb_pool *pool, gp_handle *handle);
    void *(*get_slot)(const pb_pool *pool, uint32_t slot); /* only for the floor */

    /* One of these returns it, and so decides what the loops keep for each live object. */
    gp_status (*put)(const pb_pool *pool, void *object);
    gp_status (*put_handle)(const pb_pool *pool, gp_handle handle);
    gp_status (*put_row)(const pb_pool *pool, size_t row); /* the last row takes its place */
    gp_status (*put_oldest)(const pb_pool *pool);
    gp_status (*put_all)(const pb_pool *pool);

    /* With handles, rows or put_oldest: `each` passes the live objects to pb_visit in the pool's
     * own order, and `find` gives one, untimed. Otherwise the loops keep a list of pointers. */
    void (*each)(const pb_pool *pool, pb_sweep sweep);
    void *(*find)(const pb_pool *pool, pb_ref ref);

    /* For objects that lie in parts: these replace pb_object_init, pb_write_object and a copy of
     * what `find` gives. */
    void (*init)(const pb_pool *pool, void *object, pb_ref ref, uint32_t serial);
    void (*stamp)(const pb_pool *pool, void *object, pb_ref ref, uint64_t stamp, size_t whole_size);
    void (*read)(const pb_pool *pool, pb_ref ref, unsigned char *bytes);

    /* Upkeep that a game would pay for. Only the replay has frames. */
    gp_status (*end_frame)(const pb_pool *pool, double seconds);

    /* Where objects move: the calls for a type that needs stable addresses. */
    const struct pb_calls *for_stable_types;
} pb_calls;

#endif
