/* The scoped pool, which returns a whole batch in one call. */
#include "micro/loops.h"

#include <gamepool/scoped.h>

#include <stdlib.h>

static void *create(const pb_subject_setup *setup) {
    gp_scoped *pool = malloc(sizeof *pool);
    const gp_pool_desc desc = pb_subject_desc(setup);
    if (pool != NULL && gp_scoped_init(pool, &desc) != GP_OK) {
        free(pool);
        return NULL;
    }
    return pool;
}

static void destroy(void *pool) {
    gp_scoped_destroy(pool);
    free(pool);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    return *pb_pointer_in(ref) = gp_scoped_get(pool);
}

PB_LOOP_INLINE bool put_all(void *pool, pb_ref *ref) {
    (void)ref;
    return gp_scoped_return_all(pool) == GP_OK;
}

static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
    if (loop == PB_LOOP_RETURN_FIFO) {
        set->failed |= !put_all(pool, NULL);
    } else {
        pb_run_loop(pool, set, loop, get, put_all, pb_iterate_pointers);
    }
}

static gp_stats stats(void *pool) {
    return gp_scoped_stats(pool);
}

const pb_subject pb_scoped_subject = {
    "scoped", PB_SHARING_NONE, PB_RETURNS_TOGETHER, create, destroy, run, pb_peek_pointer, stats};
