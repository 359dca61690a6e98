/* The struct array. Returning a chosen object needs a map from owners to rows, and pays for it. */
#include "micro/loops.h"

#include <gamepool/array.h>

#include <stdlib.h>

typedef struct mapped_array {
    gp_array array;
    pb_ref *owners[]; /* of each row */
} mapped_array;

static void *create(const pb_subject_setup *setup) {
    mapped_array *pool = calloc(1, sizeof *pool + setup->most_live * sizeof(pb_ref *));
    const gp_array_desc desc = {.object_size = setup->object_size,
                                .capacity = setup->capacity,
                                .allocator = setup->allocator};
    if (pool != NULL && gp_array_init(&pool->array, &desc) != GP_OK) {
        free(pool);
        return NULL;
    }
    return pool;
}

static void destroy(void *pool) {
    gp_array_destroy(pool);
    free(pool);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    mapped_array *own = pool;
    ref->row = gp_array_count(&own->array);
    own->owners[ref->row] = ref;
    return gp_array_get(&own->array);
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    mapped_array *own = pool;
    const size_t row = pb_hand_over_row(own->owners, ref, gp_array_count(&own->array));
    return gp_array_return(&own->array, row) == GP_OK;
}

PB_LOOP_INLINE void iterate(void *pool, const pb_live_set *set) {
    (void)set;
    const gp_span span = gp_array_span(pool);
    pb_iterate_span(span.data, span.count, span.stride);
}

static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, get, put, iterate);
}

static const pb_head *peek(void *pool, const pb_ref *ref) {
    return gp_array_at(pool, ref->row);
}

static gp_stats stats(void *pool) {
    return gp_array_stats(pool);
}

const pb_subject pb_array_subject = {
    "array", PB_SHARING_NONE, PB_RETURNS_ANY, create, destroy, run, peek, stats};
