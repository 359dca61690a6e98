/* The concurrent pool: with its per-thread caches, and checked, when it locks on every call. */
#include "micro/loops.h"

#include <gamepool/concurrent.h>

static void *create_as(const pb_subject_setup *setup, bool checked) {
    gp_pool_desc desc = pb_subject_desc(setup);
    desc.checked = checked;
    gp_concurrent *pool = NULL;
    return gp_concurrent_create(&pool, &desc) == GP_OK ? pool : NULL;
}

static void *create(const pb_subject_setup *setup) {
    return create_as(setup, false);
}

static void *create_checked(const pb_subject_setup *setup) {
    return create_as(setup, true);
}

static void destroy(void *pool) {
    gp_concurrent_destroy(pool);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    return *pb_pointer_in(ref) = gp_concurrent_get(pool);
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    return gp_concurrent_return(pool, *pb_pointer_in(ref)) == GP_OK;
}

static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, get, put, pb_iterate_pointers);
}

static gp_stats stats(void *pool) {
    return gp_concurrent_stats(pool);
}

const pb_subject pb_concurrent_subject = {
    "concurrent", PB_SHARING_FULL, PB_RETURNS_ANY, create, destroy, run, pb_peek_pointer, stats};
const pb_subject pb_concurrent_checked_subject = {"concurrent_checked",
                                                  PB_SHARING_FULL,
                                                  PB_RETURNS_ANY,
                                                  create_checked,
                                                  destroy,
                                                  run,
                                                  pb_peek_pointer,
                                                  stats};
