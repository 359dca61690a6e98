/* What the concurrent pool's two files share. */
#ifndef GAMEPOOL_CONCURRENT_INTERNAL_H
#define GAMEPOOL_CONCURRENT_INTERNAL_H

#include <gamepool/concurrent.h>

#include "stack_internal.h"
#include "thread_table.h"

/* One thread's idle objects. Other threads read `count`, for statistics, and nothing else. */
typedef struct gp_cache {
    size_t count;
    size_t floor, ceiling; /* bound the fast paths, as in gp_stack */
    size_t allowance;      /* how many it may hold for now */
    size_t capacity;
    void *slots[];
} gp_cache;

/* A call, on its thread's stack, that may be running construct hooks. */
typedef struct gp_builder {
    uintptr_t thread;
    struct gp_builder *next;
} gp_builder;

struct gp_concurrent {
    gp_thread_table caches;
    bool cached; /* false: every call locks */
    bool intercepts;
    bool closing;
    /* Every call reads what is above; keep it off the lines that the depot's users write. */
    _Alignas(64) gp_mutex lock;
    gp_stack depot;
    gp_cache *spare;           /* for a thread that only returns, and so may not allocate */
    uintptr_t spare_wanted_by; /* a thread that found no spare; or 0 */
    gp_builder *builders;
};

/* These take the lock if they need it. They neither begin nor end the objects' use. */
size_t gp_cache_take(gp_concurrent *pool, void **objects, size_t count);
void gp_cache_put(gp_concurrent *pool, void *const *objects, size_t count);

/* Hands the calling thread's cache, if any, to the depot and releases it. Gives whether it had one.
 * The second is for the thread's end. */
bool gp_cache_release_own(gp_concurrent *pool);
gp_exit_call gp_cache_thread_ends;

/* These need the lock. */

/* Allocates now what the next get would, if it can. */
void gp_cache_prepare(gp_concurrent *pool);

/* Hands the cache's objects to the depot. */
void gp_cache_flush(gp_concurrent *pool, gp_cache *cache);

/* Flushes and releases a cache, which may be NULL. */
void gp_cache_release(gp_concurrent *pool, gp_cache *cache);

/* Opens or closes the cache's fast paths. Needs the lock. */
void gp_cache_set_bounds(const gp_concurrent *pool, gp_cache *cache);

#endif
