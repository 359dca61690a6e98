#include "micro/loops.h"

#include <stdlib.h>

static void *create(const pb_subject_setup *setup) {
    size_t *object_size = malloc(sizeof *object_size);
    if (object_size != NULL) {
        *object_size = setup->object_size;
    }
    return object_size;
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    return *pb_pointer_in(ref) = malloc(*(const size_t *)pool);
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    (void)pool;
    free(*pb_pointer_in(ref));
    return true;
}

static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, get, put, pb_iterate_pointers);
}

const pb_subject pb_malloc_subject = {
    "malloc", PB_SHARING_FULL, PB_RETURNS_ANY, create, free, run, pb_peek_pointer, NULL};
