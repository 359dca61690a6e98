/* The timed loops, written once. A subject passes its own functions as constants, so that its copy
 * has no indirect call. The peers compile this very text as C++. */
#ifndef BENCH_MICRO_LOOPS_H
#define BENCH_MICRO_LOOPS_H

#include "micro/subject.h"

#define PB_LOOP_INLINE static inline __attribute__((always_inline))

/* Fills `ref` and gives the object's bytes; NULL on failure. */
typedef void *pb_get_call(void *pool, pb_ref *ref);
/* False when the pool refuses. */
typedef bool pb_return_call(void *pool, pb_ref *ref);
/* Applies pb_advance to every live object, in the pool's own order. */
typedef void pb_iterate_call(void *pool, const pb_live_set *set);

/* Compilers assume that an access through a union may touch anything, which would make these loops
 * reload the pool more often than a game's loops over its plain list of pointers do. */
PB_LOOP_INLINE void **pb_pointer_in(pb_ref *ref) {
    return (void **)ref;
}

/* Stands for the game's code between a lone get and its return: the compiler may not keep the pool
 * in registers across it, or cancel one call against the other. Batches need none, since their
 * objects outlive the loop: they compile as a game's spawn and despawn loops do. */
PB_LOOP_INLINE void pb_escape(const void *pointer) {
    __asm__ volatile("" : : "r"(pointer) : "memory");
}

PB_LOOP_INLINE void pb_advance(pb_head *head) {
    head->position += head->velocity;
}

PB_LOOP_INLINE void pb_iterate_pointers(void *pool, const pb_live_set *set) {
    (void)pool;
    pb_ref *refs = set->refs;
    for (uint32_t slot = 0, count = set->count; slot < count; slot++) {
        pb_advance((pb_head *)*pb_pointer_in(&refs[slot]));
    }
}

PB_LOOP_INLINE void pb_iterate_span(void *data, size_t count, size_t stride) {
    for (size_t row = 0; row < count; row++) {
        pb_advance((pb_head *)((char *)data + row * stride));
    }
}

/* Before a swap-remove: gives the leaving object's row, and makes it the last object's. */
PB_LOOP_INLINE size_t pb_hand_over_row(pb_ref **owners, const pb_ref *leaving, size_t count) {
    const size_t row = leaving->row;
    pb_ref *last = owners[count - 1];
    last->row = row;
    owners[row] = last;
    return row;
}

static inline const pb_head *pb_peek_pointer(void *pool, const pb_ref *ref) {
    (void)pool;
    return (const pb_head *)ref->pointer;
}

/* Writes the stamp alone when `whole_size` is 0. */
PB_LOOP_INLINE void pb_write_object(void *object, uint64_t stamp, size_t whole_size) {
    pb_head *head = (pb_head *)object;
    if (whole_size == 0) {
        head->stamp = stamp;
    }
    for (size_t piece = 0; piece < whole_size / sizeof *head; piece++) {
        head[piece].stamp = stamp;
        head[piece].position = 0;
        head[piece].velocity = 1;
    }
}

PB_LOOP_INLINE uint64_t pb_next_serial(pb_live_set *set) {
    return ++set->serial << 32;
}

PB_LOOP_INLINE bool pb_pair_loop(void *pool, pb_live_set *set, pb_get_call *get,
                                 pb_return_call *put) {
    uint64_t seen = 0;
    const uint64_t first = pb_next_serial(set);
    for (uint64_t stamp = first, end = first + set->count; stamp < end; stamp++) {
        pb_ref ref;
        void *object = get(pool, &ref);
        if (object == NULL) {
            return false;
        }
        pb_write_object(object, stamp, 0);
        pb_escape(object);
        seen += ((const pb_head *)object)->stamp;
        if (!put(pool, &ref)) {
            return false;
        }
        pb_escape(pool);
    }
    set->seen += seen;
    return true;
}

/* A NULL `order` visits the slots in turn. */
PB_LOOP_INLINE bool pb_get_loop(void *pool, pb_live_set *set, const uint32_t *order, size_t count,
                                size_t whole_size, pb_get_call *get) {
    pb_ref *refs = set->refs;
    const uint64_t serial = pb_next_serial(set);
    for (size_t i = 0; i < count; i++) {
        const size_t slot = order != NULL ? order[i] : i;
        void *object = get(pool, &refs[slot]);
        if (object == NULL) {
            return false;
        }
        pb_write_object(object, serial | slot, whole_size);
    }
    return true;
}

PB_LOOP_INLINE bool pb_return_loop(void *pool, pb_live_set *set, pb_batch_loop loop, size_t count,
                                   pb_return_call *put) {
    pb_ref *refs = set->refs;
    const uint32_t *order = set->order;
    uint64_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t slot = loop == PB_LOOP_RETURN_ORDER  ? order[i]
                            : loop == PB_LOOP_RETURN_LIFO ? count - 1 - i
                                                          : i;
        if (loop == PB_LOOP_RETURN_READ) {
            seen += ((const pb_head *)*pb_pointer_in(&refs[slot]))->stamp;
        }
        if (!put(pool, &refs[slot])) {
            return false;
        }
    }
    set->seen += seen;
    return true;
}

PB_LOOP_INLINE bool pb_churn_loop(void *pool, pb_live_set *set, pb_get_call *get,
                                  pb_return_call *put) {
    const uint32_t *order = set->order;
    if (order == NULL || !pb_return_loop(pool, set, PB_LOOP_RETURN_ORDER, PB_BURST, put)) {
        return false;
    }
    /* A game knows its objects' sizes when it is compiled. */
    switch (set->object_size) {
    case 16:
        return pb_get_loop(pool, set, order, PB_BURST, 16, get);
    case 64:
        return pb_get_loop(pool, set, order, PB_BURST, 64, get);
    default:
        return pb_get_loop(pool, set, order, PB_BURST, set->object_size, get);
    }
}

/* The body of a subject's `run`. */
PB_LOOP_INLINE void pb_run_loop(void *pool, pb_live_set *set, pb_batch_loop loop, pb_get_call *get,
                                pb_return_call *put, pb_iterate_call *iterate) {
    bool done = true;
    switch (loop) {
    case PB_LOOP_PAIR:
        done = pb_pair_loop(pool, set, get, put);
        break;
    case PB_LOOP_GET:
        done = pb_get_loop(pool, set, NULL, set->count, 0, get);
        break;
    case PB_LOOP_GET_WHOLE:
        done = pb_get_loop(pool, set, NULL, set->count, set->object_size, get);
        break;
    case PB_LOOP_RETURN_LIFO:
        done = pb_return_loop(pool, set, PB_LOOP_RETURN_LIFO, set->count, put);
        break;
    case PB_LOOP_RETURN_FIFO:
        done = pb_return_loop(pool, set, PB_LOOP_RETURN_FIFO, set->count, put);
        break;
    case PB_LOOP_RETURN_ORDER:
        done = pb_return_loop(pool, set, PB_LOOP_RETURN_ORDER, set->count, put);
        break;
    case PB_LOOP_RETURN_READ:
        done = pb_return_loop(pool, set, PB_LOOP_RETURN_READ, set->count, put);
        break;
    case PB_LOOP_CHURN:
        done = pb_churn_loop(pool, set, get, put);
        break;
    case PB_LOOP_ITERATE:
        iterate(pool, set);
        break;
    }
    if (!done) {
        set->failed = true;
    }
}

/* Defines pb_NAME_subject from the file's create, destroy, get, put and stats. */
#define PB_POINTER_SUBJECT(name, sharing)                                                          \
    static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {                            \
        pb_run_loop(pool, set, loop, get, put, pb_iterate_pointers);                               \
    }                                                                                              \
    const pb_subject pb_##name##_subject = {#name,   sharing, PB_RETURNS_ANY,  create,             \
                                            destroy, run,     pb_peek_pointer, stats}

#endif
