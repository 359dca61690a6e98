/* The threads' caches of a concurrent pool: their size, and their traffic with the depot. */
#include "concurrent_internal.h"

#include <string.h>

/* Bound what an idle thread can keep from the others. */
#define CACHE_MOST_OBJECTS ((size_t)2048)
#define CACHE_MOST_BYTES ((size_t)512 * 1024)
#define CACHE_LEAST_OBJECTS ((size_t)8)
#define CACHE_MOST_PER_BATCH ((size_t)512)

/* Follows the pool's capacity, so a small pool has small caches and a warm pool resizes none. */
static size_t cache_wanted_capacity(const gp_concurrent *pool) {
    const gp_store *store = &pool->depot.store;
    size_t capacity = CACHE_LEAST_OBJECTS;
    while (capacity < store->capacity && capacity < CACHE_MOST_OBJECTS &&
           gp_size_multiply(2 * capacity, store->stride) <= CACHE_MOST_BYTES) {
        capacity *= 2;
    }
    return capacity;
}

/* Large enough to make the lock rare, and a small enough share that other threads do not miss. */
static size_t cache_batch(const gp_concurrent *pool, const gp_cache *cache) {
    size_t share = gp_size_max(CACHE_LEAST_OBJECTS / 2, pool->depot.store.capacity / 4);
    return gp_size_min(gp_size_min(share, cache->capacity / 2), CACHE_MOST_PER_BATCH);
}

/* A checked pool's caches list each object's slot too. */
static size_t cache_bytes(const gp_concurrent *pool, size_t capacity) {
    size_t each = sizeof(void *) + (pool->checked ? sizeof(uint32_t) : 0);
    return gp_size_align(sizeof(gp_cache) + capacity * each, GP_CACHE_LINE);
}

void gp_cache_set_bounds(const gp_concurrent *pool, gp_cache *cache) {
    bool plain = pool->mode == GP_CONCURRENT_CACHED && !pool->intercepts;
    cache->floor = plain ? 0 : SIZE_MAX;
    cache->ceiling = plain ? cache->allowance : 0;
}

/* The allowance rises with what a thread takes and falls with what it hands back. So a thread
 * with bursts keeps its whole burst, and one that only returns keeps a single batch. */
static void cache_allow(const gp_concurrent *pool, gp_cache *cache, size_t allowance) {
    allowance = gp_size_max(gp_size_max(allowance, cache->borrowed), cache_batch(pool, cache));
    cache->allowance = gp_size_min(allowance, cache->capacity);
    gp_cache_set_bounds(pool, cache);
}

static void cache_push(gp_cache *cache, void *const *objects, size_t count) {
    memcpy(gp_private_cache_slots(cache) + cache->count, objects, count * sizeof *objects);
    gp_atomic_store_relaxed(&cache->count, cache->count + count);
}

static void cache_hand_back(gp_concurrent *pool, gp_cache *cache, void *const *objects,
                            size_t count) {
    if (cache != NULL) {
        cache->borrowed -= gp_size_min(cache->borrowed, count);
    }
    gp_stack_put(&pool->depot, objects, count);
}

void gp_cache_flush(gp_concurrent *pool, gp_cache *cache, size_t count) {
    gp_atomic_store_relaxed(&cache->count, cache->count - count);
    cache_hand_back(pool, cache, gp_private_cache_slots(cache) + cache->count, count);
}

void gp_cache_release(gp_concurrent *pool, gp_cache *cache) {
    if (cache != NULL) {
        gp_cache_flush(pool, cache, cache->count);
        gp_store_release(&pool->depot.store, cache, cache_bytes(pool, cache->capacity),
                         GP_CACHE_LINE);
    }
}

bool gp_cache_release_own(gp_concurrent *pool) {
    gp_cache *cache = gp_cache_own(pool);
    if (cache != NULL) {
        gp_mutex_lock(&pool->lock);
        gp_thread_table_set_own(&pool->caches, NULL, gp_concurrent_exit_calls());
        gp_cache_release(pool, cache);
        gp_mutex_unlock(&pool->lock);
    }
    return cache != NULL;
}

static bool cache_is_large_enough(const gp_concurrent *pool, const gp_cache *cache) {
    return cache != NULL && cache->capacity >= cache_wanted_capacity(pool);
}

/* A failure only makes the pool slower, so nobody is told. */
static void cache_make_spare(gp_concurrent *pool, uintptr_t thread) {
    gp_store *store = &pool->depot.store;
    if (!gp_thread_table_reserve(&pool->caches, store, thread) ||
        cache_is_large_enough(pool, pool->spare)) {
        return;
    }
    size_t capacity = cache_wanted_capacity(pool);
    gp_cache *cache = gp_store_allocate(store, cache_bytes(pool, capacity), GP_CACHE_LINE);
    if (cache != NULL) {
        *cache = (gp_cache){
            .capacity = capacity, .guarded_floor = SIZE_MAX, .fenced_calls = GP_GUARD_FENCED_CALLS};
        gp_cache_release(pool, pool->spare);
        pool->spare = cache;
    }
}

/* Gives the calling thread's cache, if any, after trading it for the spare if that is better. */
static gp_cache *cache_upgrade(gp_concurrent *pool, bool may_allocate) {
    gp_cache *cache = gp_cache_own(pool);
    uintptr_t self = gp_private_thread_self();
    if (cache_is_large_enough(pool, cache)) {
        return cache;
    }
    if (may_allocate) {
        cache_make_spare(pool, self);
    }
    gp_cache *spare = pool->spare;
    if (spare == NULL || (cache != NULL && spare->capacity <= cache->capacity) ||
        !gp_thread_table_has_room(&pool->caches, self)) {
        pool->spare_wanted_by = may_allocate ? pool->spare_wanted_by : self;
        return cache;
    }
    pool->spare = NULL;
    spare->borrowed =
        cache != NULL ? cache->borrowed - gp_size_min(cache->borrowed, cache->count) : 0;
    cache_allow(pool, spare, cache != NULL ? cache->allowance : 0);
    gp_thread_table_set_own(&pool->caches, spare, gp_concurrent_exit_calls());
    gp_cache_release(pool, cache);
    return spare;
}

void gp_cache_prepare(gp_concurrent *pool) {
    if (gp_cache_own(pool) != NULL) {
        (void)cache_upgrade(pool, true);
    } else {
        cache_make_spare(pool, gp_private_thread_self());
    }
}

/* Takes only what is idle: stocking a cache is no reason to grow. While all that the thread has
 * borrowed would fit its cache, it takes no more than keeps that so. */
gp_cache *gp_cache_refill(gp_concurrent *pool, size_t just_taken, size_t most) {
    gp_cache *cache = cache_upgrade(pool, true);
    if (cache != NULL) {
        cache->borrowed = gp_size_min(cache->borrowed + just_taken, 2 * CACHE_MOST_OBJECTS);
        size_t held =
            gp_size_max(cache->count, cache->borrowed <= cache->capacity ? cache->borrowed : 0);
        size_t count =
            gp_size_min(gp_size_min(cache_batch(pool, cache), cache->capacity - held), most);
        cache->borrowed += count;
        if (count != 0) {
            gp_cache_take_from_depot(pool, gp_private_cache_slots(cache) + cache->count, count);
            gp_atomic_store_relaxed(&cache->count, cache->count + count);
        }
        cache_allow(pool, cache, cache->allowance + just_taken + count);
    }
    if (pool->spare_wanted_by != 0) {
        cache_make_spare(pool, pool->spare_wanted_by);
        pool->spare_wanted_by = 0;
    }
    return cache;
}

size_t gp_cache_take(gp_concurrent *pool, void **objects, size_t count) {
    gp_cache *cache = gp_cache_own(pool);
    size_t cached = cache != NULL ? gp_size_min(count, cache->count) : 0;
    if (cached != 0) {
        gp_atomic_store_relaxed(&cache->count, cache->count - cached);
        memcpy(objects, gp_private_cache_slots(cache) + cache->count, cached * sizeof *objects);
    }
    size_t got = cached;
    if (got < count) {
        gp_mutex_lock(&pool->lock);
        for (size_t more = 1; got < count && more != 0; got += more) {
            more = gp_cache_take_from_depot(pool, objects + got, count - got);
        }
        if (got == count) {
            gp_cache_refill(pool, got - cached, gp_stack_idle(&pool->depot));
        }
        gp_mutex_unlock(&pool->lock);
    }
    return got;
}

gp_cache *gp_cache_overflow(gp_concurrent *pool, void *const *objects, size_t count) {
    gp_cache *cache = cache_upgrade(pool, false);
    if (cache != NULL) {
        size_t flushed = gp_size_min(cache->count, cache_batch(pool, cache));
        gp_cache_flush(pool, cache, flushed);
        cache_allow(pool, cache, cache->allowance - flushed / 2);
    }
    cache_hand_back(pool, cache, objects, count);
    return cache;
}

void gp_cache_put(gp_concurrent *pool, void *const *objects, size_t count) {
    gp_cache *cache = gp_cache_own(pool);
    if (cache != NULL && cache->count + count <= cache->allowance) {
        cache_push(cache, objects, count);
        return;
    }
    gp_mutex_lock(&pool->lock);
    gp_cache_overflow(pool, objects, count);
    gp_mutex_unlock(&pool->lock);
}
