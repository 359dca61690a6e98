#include "micro/loops.h"

#include <gamepool/handle.h>

#include <stdlib.h>

static void *create(const pb_subject_setup *setup) {
    gp_handle_pool *pool = malloc(sizeof *pool);
    const gp_pool_desc desc = pb_subject_desc(setup);
    if (pool != NULL && gp_handle_pool_init(pool, &desc) != GP_OK) {
        free(pool);
        return NULL;
    }
    return pool;
}

static void destroy(void *pool) {
    gp_handle_pool_destroy(pool);
    free(pool);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    return gp_handle_pool_get(pool, (gp_handle *)ref);
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    return gp_handle_pool_return(pool, *(gp_handle *)ref) == GP_OK;
}

PB_LOOP_INLINE void iterate(void *pool, const pb_live_set *set) {
    (void)set;
    gp_handle handle = {0};
    for (pb_head *head = NULL; (head = gp_handle_pool_next(pool, &handle)) != NULL;) {
        pb_advance(head);
    }
}

static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, get, put, iterate);
}

static const pb_head *peek(void *pool, const pb_ref *ref) {
    return gp_handle_pool_resolve(pool, ref->handle);
}

static gp_stats stats(void *pool) {
    return gp_handle_pool_stats(pool);
}

const pb_subject pb_handle_subject = {
    "handle", PB_SHARING_NONE, PB_RETURNS_ANY, create, destroy, run, peek, stats};
