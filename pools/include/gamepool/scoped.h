/* The scoped pool: get objects one by one, and return them all at once. It keeps nothing for each
 * object. For one thread at a time. */
#ifndef GAMEPOOL_SCOPED_H
#define GAMEPOOL_SCOPED_H

#include <gamepool/pool_desc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The fields are private. The struct may be moved between calls, but not copied. */
typedef struct gp_scoped {
    uintptr_t cursor;               /* the next object's address */
    uintptr_t limit;                /* a get is inline while the cursor is below this */
    uintptr_t start;                /* of the first chunk's objects */
    uintptr_t return_limit;         /* a return of all is inline while the cursor is below this */
    struct gp_private_chunk *chunk; /* holds the cursor; NULL before the first get */
    size_t live_before;             /* objects in the chunks before it */
    bool returning;
    gp_private_store store;
} gp_scoped;

/* As gp_stack_init. desc->checked has nothing to check. max_idle and plain_malloc give
 * GP_ERROR_ARGUMENT. */
GP_API gp_status gp_scoped_init(gp_scoped *pool, const gp_pool_desc *desc);

/* Releases all objects, live ones too. Gives the number that were never returned. */
GP_API size_t gp_scoped_destroy(gp_scoped *pool);

/* As gp_stack_get. The object is the caller's until the next gp_scoped_return_all. */
static inline void *gp_scoped_get(gp_scoped *pool);

/* As gp_stack_get_many. */
GP_API size_t gp_scoped_get_many(gp_scoped *pool, void **objects, size_t count);

/* O(1), unless an on_return hook has to visit each object, which it does oldest first. From
 * within that hook a get gives NULL, a trim does nothing, and this call gives GP_ERROR_BUSY. */
static inline gp_status gp_scoped_return_all(gp_scoped *pool);

/* As gp_stack_set_hooks. */
GP_API gp_status gp_scoped_set_hooks(gp_scoped *pool, const gp_hooks *hooks);

/* As gp_stack_prewarm, gp_stack_trim (in O(chunks)) and gp_stack_stats. */
GP_API gp_status gp_scoped_prewarm(gp_scoped *pool, size_t capacity);
GP_API size_t gp_scoped_trim(gp_scoped *pool, size_t keep_idle);
GP_API gp_stats gp_scoped_stats(const gp_scoped *pool);

GP_API gp_pool_ref gp_scoped_ref(gp_scoped *pool);

/* Private: the next chunk, growth, new peaks and hooks. */
GP_API void *gp_private_scoped_get(gp_scoped *pool);
GP_API gp_status gp_private_scoped_return_all(gp_scoped *pool);

static inline void *gp_scoped_get(gp_scoped *pool) {
    uintptr_t cursor = pool->cursor;
    if (GP_PRIVATE_LIKELY(cursor < pool->limit)) {
        pool->cursor = cursor + pool->store.stride;
        GP_PRIVATE_ASSUME(cursor != 0);
        GP_PRIVATE_PREFETCH((void *)cursor);
        return (void *)cursor;
    }
    return gp_private_scoped_get(pool);
}

static inline gp_status gp_scoped_return_all(gp_scoped *pool) {
    if (GP_PRIVATE_LIKELY(pool->cursor < pool->return_limit)) {
        pool->cursor = pool->start;
        return GP_OK;
    }
    return gp_private_scoped_return_all(pool);
}

#ifdef __cplusplus
}
#endif

#endif
