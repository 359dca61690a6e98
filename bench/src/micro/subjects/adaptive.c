/* The adaptive pool between its updates, which happen once a frame and are not timed here. */
#include "micro/loops.h"

#include <gamepool/adaptive.h>

#include <stdlib.h>

static void *create(const pb_subject_setup *setup) {
    gp_adaptive *pool = malloc(sizeof *pool);
    const gp_adaptive_desc desc = {.pool = pb_subject_desc(setup)};
    if (pool != NULL && gp_adaptive_init(pool, &desc) != GP_OK) {
        free(pool);
        return NULL;
    }
    return pool;
}

static void destroy(void *pool) {
    gp_adaptive_destroy(pool);
    free(pool);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    return *pb_pointer_in(ref) = gp_adaptive_get(pool);
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    return gp_adaptive_return(pool, *pb_pointer_in(ref)) == GP_OK;
}

static gp_stats stats(void *pool) {
    return gp_adaptive_stats(pool);
}

PB_POINTER_SUBJECT(adaptive, PB_SHARING_NONE);
