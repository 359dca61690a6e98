/* What the concurrent pool's files share. */
#ifndef GAMEPOOL_CONCURRENT_INTERNAL_H
#define GAMEPOOL_CONCURRENT_INTERNAL_H

#include <gamepool/concurrent.h>

#include "stack_internal.h"
#include "thread_table.h"

typedef gp_private_cache gp_cache;

typedef enum gp_concurrent_mode {
    GP_CONCURRENT_CACHED,
    GP_CONCURRENT_GUARDED, /* see concurrent_guard.c */
    GP_CONCURRENT_LOCKED   /* no caches */
} gp_concurrent_mode;

/* A call, on its thread's stack, that may be running construct hooks. */
typedef struct gp_builder {
    uintptr_t thread;
    struct gp_builder *next;
} gp_builder;

struct gp_concurrent {
    gp_thread_table caches;
    gp_concurrent_mode mode;
    bool checked;
    bool intercepts;
    bool closing;
    bool was_forked;
    bool can_fence_all; /* guarded: gp_fence_all_threads works */
    bool seeks_races;   /* ThreadSanitizer does, and cannot see what `busy` orders */
    /* Every call reads what is above; keep it off the lines that the depot's users write. */
    _Alignas(64) gp_mutex lock;
    gp_stack depot;
    gp_cache *spare;           /* for a thread that only returns, and so may not allocate */
    uintptr_t spare_wanted_by; /* a thread that found no spare; or 0 */
    gp_builder *builders;
    size_t changers;  /* guarded: calls that are changing the chunks, perhaps in a hook now */
    size_t peak_live; /* guarded: the depot's own counts the cached objects */
};

static inline gp_cache *gp_cache_own(gp_concurrent *pool) {
    gp_cache *cache = gp_private_own_entry(pool);
    return GP_PRIVATE_LIKELY(cache != NULL) ? cache : gp_thread_table_own(&pool->caches);
}

/* Needs the lock. A checked pool marks an object at its get. An unchecked one has marks only after
 * a walk, and they say no more than whether the depot has the object. */
static inline size_t gp_cache_take_from_depot(gp_concurrent *pool, void **objects, size_t count) {
    return gp_stack_take(&pool->depot, objects, count,
                         pool->checked ? GP_PRIVATE_MARK_IDLE : GP_PRIVATE_MARK_LIVE);
}

/* concurrent.c */

/* For the ends of threads, and for forks. */
const gp_exit_calls *gp_concurrent_exit_calls(void);

/* Lock and unlock for a call that may grow the pool. */
void gp_concurrent_enter(gp_concurrent *pool, gp_builder *builder);
void gp_concurrent_leave(gp_concurrent *pool, const gp_builder *builder);

/* If the depot is about to have an object, lets go of the lock for a moment and gives true. */
bool gp_concurrent_wait(gp_concurrent *pool, const gp_builder *builder);

/* concurrent_guard.c */

/* Together their fences cost about what one of all threads does. */
#define GP_GUARD_FENCED_CALLS ((size_t)1024)

void *gp_guard_get(gp_concurrent *pool);
gp_status gp_guard_return(gp_concurrent *pool, void *object, gp_private_end *end);

/* Needs the lock. In a guarded pool, keeps every thread from its cache and from the chunks, until
 * the lock is let go with no changers. */
void gp_guard_stop(gp_concurrent *pool);

/* concurrent_cache.c */

/* These take the lock if they need it. They neither begin nor end the objects' use. */
size_t gp_cache_take(gp_concurrent *pool, void **objects, size_t count);
void gp_cache_put(gp_concurrent *pool, void *const *objects, size_t count);

/* Hands the calling thread's cache, if any, to the depot and releases it. Gives whether it had one.
 */
bool gp_cache_release_own(gp_concurrent *pool);

/* These need the lock. */

/* Allocates now what the next get would, if it can. */
void gp_cache_prepare(gp_concurrent *pool);

/* Stocks the calling thread's cache with at most `most` idle objects, after it has taken some for
 * itself. Gives the cache, or NULL. */
gp_cache *gp_cache_refill(gp_concurrent *pool, size_t just_taken, size_t most);

/* Makes room in the calling thread's cache, and hands objects that did not fit it to the depot.
 * Gives the cache, or NULL. */
gp_cache *gp_cache_overflow(gp_concurrent *pool, void *const *objects, size_t count);

/* Hands the cache's latest objects to the depot. */
void gp_cache_flush(gp_concurrent *pool, gp_cache *cache, size_t count);

/* Flushes and releases a cache, which may be NULL. */
void gp_cache_release(gp_concurrent *pool, gp_cache *cache);

/* Opens or closes the cache's fast paths. Needs the lock. */
void gp_cache_set_bounds(const gp_concurrent *pool, gp_cache *cache);

#endif
