/* The concurrent pool: get and return from any thread, with no registration.
 *
 * Each thread works on a cache of its own and meets the others only to move a batch to or from a
 * shared depot. A cache goes back to the depot when its thread ends. A pool with max_live,
 * max_idle, checked, plain_malloc or a buffer has no caches and locks on every call instead, so
 * its limit is exact and no thread can hoard. Hooks run with no lock held, on several threads at
 * once. The allocator is called under the pool's lock. */
#ifndef GAMEPOOL_CONCURRENT_H
#define GAMEPOOL_CONCURRENT_H

#include <gamepool/pool_desc.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gp_concurrent gp_concurrent;

/* Sets *pool to NULL on failure. With a buffer, the pool's own record comes from the C heap. */
GP_API gp_status gp_concurrent_create(gp_concurrent **pool, const gp_pool_desc *desc);

/* Releases all objects and caches, and gives the number of objects that were never returned.
 * Threads that have used the pool may live on, or be ending, but must not call it again. */
GP_API size_t gp_concurrent_destroy(gp_concurrent *pool);

/* As gp_stack_get. */
GP_API void *gp_concurrent_get(gp_concurrent *pool);

/* As gp_stack_return, from any thread. Never allocates. */
GP_API gp_status gp_concurrent_return(gp_concurrent *pool, void *object);

/* As gp_stack_get_many and gp_stack_return_many. */
GP_API size_t gp_concurrent_get_many(gp_concurrent *pool, void **objects, size_t count);
GP_API gp_status gp_concurrent_return_many(gp_concurrent *pool, void *const *objects, size_t count);

/* As gp_stack_set_hooks. No other thread may be using the pool. */
GP_API gp_status gp_concurrent_set_hooks(gp_concurrent *pool, const gp_hooks *hooks);

/* As gp_stack_prewarm. Objects in caches count as idle. */
GP_API gp_status gp_concurrent_prewarm(gp_concurrent *pool, size_t capacity);

/* Hands the calling thread's cache to the depot. Worth doing before a thread sleeps for long:
 * a cache can hold 2,048 objects, and no other thread can take them. */
GP_API void gp_concurrent_flush(gp_concurrent *pool);

/* Flushes, then works as gp_stack_trim. Other threads' caches pin their objects. */
GP_API size_t gp_concurrent_trim(gp_concurrent *pool, size_t keep_idle);

/* O(threads). With caches, live and idle are exact once the threads are quiet, and peak_live is
 * an upper bound that includes cached objects. */
GP_API gp_stats gp_concurrent_stats(gp_concurrent *pool);

GP_API gp_pool_ref gp_concurrent_ref(gp_concurrent *pool);

/* Private, for gamepool.hpp: as gp_private_stack_end. */
GP_API gp_status gp_private_concurrent_end(gp_concurrent *pool, void *object, gp_private_end *end);

#ifdef __cplusplus
}
#endif

#endif
