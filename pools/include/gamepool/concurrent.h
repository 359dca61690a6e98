/* The concurrent pool: get and return from any thread, with no registration.
 *
 * Each thread works on a cache of its own and meets the others only to move a batch to or from a
 * shared depot. A cache goes back to the depot when its thread ends. With max_live or checked,
 * threads take from one another's caches, so the limit and the statistics are exact and no thread
 * can hoard; each call then locks its own cache. With max_idle, plain_malloc or a buffer there are
 * no caches, and each call locks the pool. Hooks run with no lock held, on several threads at once.
 * The allocator is called under the pool's lock.
 *
 * With max_live or checked, threads wait for one another at a new peak, and after a prewarm, flush,
 * trim or call for statistics. On Linux and Windows those events may interrupt a running thread for
 * a few microseconds, at most once in 1,024 of its calls. In exchange, its gets need no memory
 * fence. */
#ifndef GAMEPOOL_CONCURRENT_H
#define GAMEPOOL_CONCURRENT_H

#include <gamepool/seats.h>
#include <gamepool/stack.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gp_concurrent gp_concurrent;

/* Sets *pool to NULL on failure. With a buffer, the pool's own record comes from the C heap. */
GP_API gp_status gp_concurrent_create(gp_concurrent **pool, const gp_pool_desc *desc);

/* Releases all objects and caches, and gives the number of objects that were never returned.
 * Threads that have used the pool may live on, or be ending, but must not call it again. */
GP_API size_t gp_concurrent_destroy(gp_concurrent *pool);

/* As gp_stack_get. A thread's first get allocates its cache. */
static inline void *gp_concurrent_get(gp_concurrent *pool);

/* As gp_stack_return, from any thread. Never allocates. A thread that has no cache returns its
 * objects to the depot, until a later get by any thread has allocated one for it. */
static inline gp_status gp_concurrent_return(gp_concurrent *pool, void *object);

/* As gp_stack_get_many and gp_stack_return_many. Without max_live or checked, these are the fastest
 * way to move a burst. */
GP_API size_t gp_concurrent_get_many(gp_concurrent *pool, void **objects, size_t count);
GP_API gp_status gp_concurrent_return_many(gp_concurrent *pool, void *const *objects, size_t count);

/* As gp_stack_set_hooks. No other thread may be using the pool. */
GP_API gp_status gp_concurrent_set_hooks(gp_concurrent *pool, const gp_hooks *hooks);

/* As gp_stack_prewarm. Objects in caches count as idle. */
GP_API gp_status gp_concurrent_prewarm(gp_concurrent *pool, size_t capacity);

/* Hands the calling thread's cache to the depot. Worth doing before a thread sleeps for long:
 * a cache can hold 2,048 objects, and without max_live or checked no other thread can take them. */
GP_API void gp_concurrent_flush(gp_concurrent *pool);

/* Flushes, then works as gp_stack_trim. Without max_live or checked, other threads' caches pin
 * their objects. */
GP_API size_t gp_concurrent_trim(gp_concurrent *pool, size_t keep_idle);

/* O(threads). Where threads keep their caches to themselves, live and idle are exact once the
 * threads are quiet, and peak_live is an upper bound that includes cached objects. */
GP_API gp_stats gp_concurrent_stats(gp_concurrent *pool);

GP_API gp_pool_ref gp_concurrent_ref(gp_concurrent *pool);

/* Private: one thread's idle objects, whose slots follow it. */
typedef struct gp_private_cache {
    size_t count;          /* other threads read it */
    size_t floor, ceiling; /* bound the inline paths, as in gp_stack */
    size_t allowance;      /* how many it may hold for now */
    size_t borrowed;       /* what its thread has taken from the depot and not handed back */
    size_t capacity;
    size_t guarded_floor, guarded_ceiling; /* bound the paths that hold `busy` */
    size_t fenced_calls;                   /* left until those paths need no fence */
    uint32_t busy;
} gp_private_cache;

/* Private: the depot, locks and hooks. `end` is as in gp_private_stack_return. */
GP_API void *gp_private_concurrent_get(gp_concurrent *pool);
GP_API gp_status gp_private_concurrent_return(gp_concurrent *pool, void *object,
                                              gp_private_end *end);

/* Private, for gamepool.hpp: as gp_stack_next, while no other thread uses the pool. It starts by
 * flushing every cache, so it gives an idle object only if that was cached on the way, or if memory
 * has run out. The pool must not be trimmed on the way. */
GP_API void *gp_private_concurrent_next(gp_concurrent *pool, gp_walk *walk);

/* Private, for gamepool.hpp: whether the address is that of an object, live or idle; and whether
 * this process is a child, which may have lost threads in the middle of their calls. */
GP_API bool gp_private_concurrent_has(gp_concurrent *pool, const void *object);
GP_API bool gp_private_concurrent_was_forked(const gp_concurrent *pool);

static inline void **gp_private_cache_slots(gp_private_cache *cache) {
    return (void **)(void *)(cache + 1);
}

/* The inline paths, which do nothing where the cache is NULL or they are closed. */
static inline void *gp_private_cache_pop(gp_private_cache *cache) {
    size_t count;
    if (GP_PRIVATE_LIKELY(cache != NULL &&
                          (count = GP_PRIVATE_LOAD(size_t, &cache->count)) > cache->floor)) {
        void *object = gp_private_cache_slots(cache)[count - 1];
        GP_PRIVATE_ASSUME(object != NULL);
        GP_PRIVATE_PREFETCH(object);
        GP_PRIVATE_STORE(size_t, &cache->count, count - 1);
        return object;
    }
    return NULL;
}

static inline bool gp_private_cache_push(gp_private_cache *cache, void *object) {
    size_t count;
    if (GP_PRIVATE_LIKELY(cache != NULL && object != NULL &&
                          (count = GP_PRIVATE_LOAD(size_t, &cache->count)) < cache->ceiling)) {
        /* In this order, since a fork may stop the thread between the two. */
        GP_PRIVATE_STORE(void *, &gp_private_cache_slots(cache)[count], object);
        GP_PRIVATE_STORE(size_t, &cache->count, count + 1);
        return true;
    }
    return false;
}

static inline void *gp_concurrent_get(gp_concurrent *pool) {
    void *object = gp_private_cache_pop((gp_private_cache *)gp_private_own_entry(pool));
    return GP_PRIVATE_LIKELY(object != NULL) ? object : gp_private_concurrent_get(pool);
}

static inline gp_status gp_concurrent_return(gp_concurrent *pool, void *object) {
    return gp_private_cache_push((gp_private_cache *)gp_private_own_entry(pool), object)
               ? GP_OK
               : gp_private_concurrent_return(pool, object, NULL);
}

#ifdef __cplusplus
}
#endif

#endif
