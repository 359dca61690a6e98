/* The gets and returns of a concurrent pool that is checked or has a limit. Each thread has a cache
 * here too, but holds its `busy` word while it uses it. Another thread, with the pool's lock, can
 * thus close a cache, and take objects from it. The owner of a closed cache needs the pool's lock,
 * and opens it again.
 *
 * - The peak is exact with no shared counter. A thread may pop only down to its guarded floor, and
 *   the floors are kept so high that all threads together cannot pass the peak.
 * - The chunks, their map and the table of marks change only while all caches are closed, so `busy`
 *   is enough to read them.
 * - An object is marked live from its get to its return, which changes the mark atomically. So of
 *   two returns at the same moment, one is refused.
 * - A thread sets `busy` and then reads its bounds; one that closes the cache sets the bounds and
 *   then reads `busy`. That needs a fence on both sides. The fence is most of a call's cost, so a
 *   thread that has long been left alone drops it, and whoever closes its cache next has the system
 *   fence all threads. */
#include "concurrent_internal.h"

#include "sanitizer.h"

/* Its bounds then tell whether the cache is open. */
static inline void guard_hold(const gp_concurrent *pool, gp_cache *cache) {
    gp_atomic_store_32(&cache->busy, 1);
    gp_atomic_compiler_fence();
    size_t fenced_calls = gp_atomic_load_relaxed(&cache->fenced_calls);
    if (!GP_PRIVATE_LIKELY(fenced_calls == 0)) {
        gp_atomic_full_fence();
        if (pool->can_fence_all && gp_atomic_load_relaxed(&cache->guarded_floor) != SIZE_MAX) {
            gp_atomic_store_relaxed(&cache->fenced_calls, fenced_calls - 1);
        }
    }
}

static inline void guard_let_go(gp_cache *cache) {
    gp_atomic_store_32(&cache->busy, 0);
}

/* The slots of a checked pool's cached objects. */
static inline uint32_t *guard_slots(gp_cache *cache) {
    return (uint32_t *)(void *)(gp_private_cache_slots(cache) + cache->capacity);
}

static inline size_t guard_find_slot(const gp_concurrent *pool, const void *object) {
    return gp_private_stack_slot(&pool->depot, object);
}

static inline void guard_mark(const gp_concurrent *pool, size_t slot, unsigned char mark) {
    gp_atomic_store_8(&pool->depot.store.marks[slot], mark);
}

/* Changes the mark of a live object, or says why the return is refused. */
static inline gp_status guard_claim(const gp_concurrent *pool, size_t slot, unsigned char mark) {
    if (slot == GP_PRIVATE_NO_SLOT) {
        return GP_ERROR_FOREIGN;
    }
    unsigned char before =
        gp_atomic_change_8(&pool->depot.store.marks[slot], GP_PRIVATE_MARK_LIVE, mark);
    if (GP_PRIVATE_LIKELY(before == GP_PRIVATE_MARK_LIVE)) {
        return GP_OK;
    }
    return before < GP_PRIVATE_MARK_IDLE ? GP_ERROR_FOREIGN : GP_ERROR_DOUBLE_RETURN;
}

/* Needs the lock, as do the next five. The cache may be NULL. For the calling thread's cache this
 * is all that there is to do. */
static void guard_close(gp_cache *cache) {
    if (cache != NULL) {
        gp_atomic_store_relaxed(&cache->guarded_floor, SIZE_MAX);
        gp_atomic_store_relaxed(&cache->guarded_ceiling, 0);
    }
}

static void guard_await(gp_cache *cache) {
    while (gp_atomic_load_32(&cache->busy) != 0) {
        gp_thread_yield();
    }
    gp_sanitizer_acquire(cache);
}

void gp_guard_stop(gp_concurrent *pool) {
    gp_cache *callers = gp_cache_own(pool);
    guard_close(callers);
    size_t place = 0;
    for (gp_cache *cache; (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
        if (cache->guarded_floor == SIZE_MAX) {
            continue;
        }
        guard_close(cache);
        gp_atomic_full_fence();
        guard_await(cache);
        if (gp_atomic_load_relaxed(&cache->fenced_calls) == 0) {
            gp_fence_all_threads();
            guard_await(cache);
        }
        gp_atomic_store_relaxed(&cache->fenced_calls, GP_GUARD_FENCED_CALLS);
    }
}

/* How many objects could be live without any thread taking the lock. */
static size_t guard_most_live(gp_concurrent *pool) {
    size_t most = gp_stack_live(&pool->depot);
    size_t place = 0;
    for (const gp_cache *cache; (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
        size_t kept = cache->guarded_floor != SIZE_MAX ? cache->guarded_floor : cache->count;
        most -= gp_size_min(most, kept);
    }
    return most;
}

/* For the calling thread's cache, closed or NULL. It gets half of what the peak leaves, so that two
 * threads do not take all of that from each other by turns. */
static void guard_open(gp_concurrent *pool, gp_cache *cache, size_t most_live) {
    if (cache != NULL && pool->changers == 0) {
        size_t spare = pool->peak_live - gp_size_min(pool->peak_live, most_live);
        cache->guarded_floor = cache->count - gp_size_min(cache->count, spare - spare / 2);
        cache->guarded_ceiling = cache->allowance;
    }
}

/* The pool grows, or refuses, only when no cache has an object. */
static void *guard_take_from_depot(gp_concurrent *pool, const gp_builder *builder) {
    gp_stack *depot = &pool->depot;
    bool stopped;
    do {
        stopped = depot->count == 0;
        if (stopped) {
            gp_guard_stop(pool);
        }
        size_t place = 0;
        for (gp_cache *cache; gp_stack_idle(depot) == 0 &&
                              (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
            gp_cache_flush(pool, cache, cache->count - cache->count / 2);
        }
    } while (gp_concurrent_wait(pool, builder));

    void *object = NULL;
    pool->changers++;
    gp_cache_take_from_depot(pool, &object, 1);
    pool->changers--;
    gp_cache *cache = object != NULL
                          ? gp_cache_refill(pool, 1, stopped ? gp_stack_idle(depot) : depot->count)
                          : NULL;
    for (size_t i = 0; cache != NULL && pool->checked && i < cache->count; i++) {
        guard_slots(cache)[i] = (uint32_t)guard_find_slot(pool, gp_private_cache_slots(cache)[i]);
    }
    return object;
}

static inline void *guard_pop(const gp_concurrent *pool, gp_cache *cache, size_t count) {
    void *object = gp_private_cache_slots(cache)[count - 1];
    GP_PRIVATE_PREFETCH(object);
    if (pool->checked) {
        guard_mark(pool, guard_slots(cache)[count - 1], GP_PRIVATE_MARK_LIVE);
    }
    gp_atomic_store_relaxed(&cache->count, count - 1);
    return object;
}

static void *guard_get_locked(gp_concurrent *pool) {
    if (pool->closing) {
        return NULL;
    }
    gp_builder builder;
    gp_concurrent_enter(pool, &builder);
    gp_cache *cache = gp_cache_own(pool);
    guard_close(cache);
    void *object;
    if (cache != NULL && cache->count != 0) {
        object = guard_pop(pool, cache, cache->count);
    } else if ((object = guard_take_from_depot(pool, &builder)) != NULL && pool->checked) {
        guard_mark(pool, guard_find_slot(pool, object), GP_PRIVATE_MARK_LIVE);
    }
    size_t most_live = guard_most_live(pool);
    if (most_live > pool->peak_live) {
        gp_guard_stop(pool);
        most_live = guard_most_live(pool);
        pool->peak_live = gp_size_max(pool->peak_live, most_live);
    }
    guard_open(pool, gp_cache_own(pool), most_live);
    gp_concurrent_leave(pool, &builder);
    return object;
}

/* NULL if the cache is, or if it has nothing that its thread may take. */
static inline void *guard_try_get(const gp_concurrent *pool, gp_cache *cache) {
    void *object = NULL;
    if (GP_PRIVATE_LIKELY(cache != NULL)) {
        guard_hold(pool, cache);
        size_t count = gp_atomic_load_relaxed(&cache->count);
        if (GP_PRIVATE_LIKELY(count > gp_atomic_load_relaxed(&cache->guarded_floor))) {
            object = guard_pop(pool, cache, count);
        }
        guard_let_go(cache);
    }
    return object;
}

static GP_PRIVATE_NOINLINE void *guard_get_slowly(gp_concurrent *pool) {
    void *object = guard_try_get(pool, gp_cache_own(pool));
    object = object != NULL ? object : guard_get_locked(pool);
    if (pool->intercepts && object != NULL) {
        gp_store_begin_use(&pool->depot.store, object);
    }
    return object;
}

void *gp_guard_get(gp_concurrent *pool) {
    void *object = pool->intercepts ? NULL : guard_try_get(pool, gp_private_own_entry(pool));
    return GP_PRIVATE_LIKELY(object != NULL) ? object : guard_get_slowly(pool);
}

/* Holds the cache and gives true, if there is one that is open and has room. */
static inline bool guard_try_hold_room(const gp_concurrent *pool, gp_cache *cache) {
    if (GP_PRIVATE_LIKELY(cache != NULL)) {
        guard_hold(pool, cache);
        if (GP_PRIVATE_LIKELY(gp_atomic_load_relaxed(&cache->count) <
                              gp_atomic_load_relaxed(&cache->guarded_ceiling))) {
            return true;
        }
        guard_let_go(cache);
    }
    return false;
}

/* Holds the thread's cache and gives it, or else takes the lock and gives NULL. */
static gp_cache *guard_begin_return(gp_concurrent *pool) {
    gp_cache *cache = gp_cache_own(pool);
    if (guard_try_hold_room(pool, cache)) {
        return cache;
    }
    gp_mutex_lock(&pool->lock);
    return NULL;
}

static void guard_end_return(gp_concurrent *pool, gp_cache *held) {
    if (GP_PRIVATE_LIKELY(held != NULL)) {
        gp_sanitizer_release(held);
        guard_let_go(held);
    } else {
        gp_mutex_unlock(&pool->lock);
    }
}

static inline void guard_push(const gp_concurrent *pool, gp_cache *cache, void *object,
                              size_t slot) {
    size_t count = cache->count;
    gp_private_cache_slots(cache)[count] = object;
    if (pool->checked) {
        guard_slots(cache)[count] = (uint32_t)slot;
    }
    gp_atomic_store_relaxed(&cache->count, count + 1);
}

/* Needs the lock. */
static GP_PRIVATE_NOINLINE void guard_put_slowly(gp_concurrent *pool, void *object, size_t slot) {
    gp_cache *cache = gp_cache_own(pool);
    guard_close(cache);
    if (cache != NULL && cache->count < cache->allowance) {
        guard_push(pool, cache, object, slot);
    } else {
        cache = gp_cache_overflow(pool, &object, 1);
    }
    guard_open(pool, cache, guard_most_live(pool));
}

static GP_PRIVATE_NOINLINE gp_status guard_return_slowly(gp_concurrent *pool, void *object,
                                                         gp_private_end *end) {
    gp_cache *held = guard_begin_return(pool);
    gp_status status = object != NULL ? GP_OK : GP_ERROR_ARGUMENT;
    size_t slot = GP_PRIVATE_NO_SLOT;
    if (pool->checked && status == GP_OK) {
        slot = guard_find_slot(pool, object);
        status = guard_claim(pool, slot, GP_PRIVATE_MARK_HELD);
    }
    if (status != GP_OK) {
        guard_end_return(pool, held);
        return gp_store_report_misuse(&pool->depot.store,
                                      (gp_misuse){.status = status, .object = object});
    }
    if (end != NULL || pool->intercepts) {
        guard_end_return(pool, held);
        if (end != NULL) {
            end(object);
        }
        gp_store_end_use(&pool->depot.store, object);
        held = guard_begin_return(pool);
    }
    if (pool->checked) {
        guard_mark(pool, slot, GP_PRIVATE_MARK_IDLE);
    }
    if (GP_PRIVATE_LIKELY(held != NULL)) {
        guard_push(pool, held, object, slot);
    } else {
        guard_put_slowly(pool, object, slot);
    }
    guard_end_return(pool, held);
    return GP_OK;
}

gp_status gp_guard_return(gp_concurrent *pool, void *object, gp_private_end *end) {
    gp_cache *cache = gp_private_own_entry(pool);
    bool plain = end == NULL && object != NULL && !pool->intercepts && !pool->seeks_races;
    if (plain && guard_try_hold_room(pool, cache)) {
        size_t slot = pool->checked ? guard_find_slot(pool, object) : GP_PRIVATE_NO_SLOT;
        if (GP_PRIVATE_LIKELY(!pool->checked ||
                              guard_claim(pool, slot, GP_PRIVATE_MARK_IDLE) == GP_OK)) {
            guard_push(pool, cache, object, slot);
            guard_let_go(cache);
            return GP_OK;
        }
        guard_let_go(cache);
    }
    return guard_return_slowly(pool, object, end);
}
