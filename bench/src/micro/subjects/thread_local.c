#include "micro/loops.h"

#include <gamepool/thread_local.h>

static void *create(const pb_subject_setup *setup) {
    const gp_pool_desc desc = pb_subject_desc(setup);
    gp_thread_local *pool = NULL;
    return gp_thread_local_create(&pool, &desc) == GP_OK ? pool : NULL;
}

static void destroy(void *pool) {
    gp_thread_local_destroy(pool);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    return *pb_pointer_in(ref) = gp_thread_local_get(pool);
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    return gp_thread_local_return(pool, *pb_pointer_in(ref)) == GP_OK;
}

static gp_stats stats(void *pool) {
    return gp_thread_local_stats(pool);
}

PB_POINTER_SUBJECT(thread_local, PB_SHARING_PER_THREAD);
