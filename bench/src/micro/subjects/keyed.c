/* The keyed pool, with one integer key. */
#include "micro/loops.h"

#include <gamepool/keyed.h>

enum {
    KEY = 7
};

static void *create(const pb_subject_setup *setup) {
    const gp_pool_desc first_use = pb_subject_desc(setup);
    const gp_keyed_desc desc = {.first_use = &first_use, .allocator = setup->allocator};
    gp_keyed *pool = NULL;
    return gp_keyed_create(&pool, &desc) == GP_OK ? pool : NULL;
}

static void destroy(void *pool) {
    gp_keyed_destroy(pool);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    return *pb_pointer_in(ref) = gp_keyed_get(pool, gp_key_id(KEY));
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    return gp_keyed_return(pool, gp_key_id(KEY), *pb_pointer_in(ref)) == GP_OK;
}

static gp_stats stats(void *pool) {
    return gp_keyed_stats(pool);
}

PB_POINTER_SUBJECT(keyed, PB_SHARING_NONE);
