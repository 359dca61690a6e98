/* The gets and returns of a concurrent pool that is checked or has a limit. Each thread has a cache
 * here too, but holds its `busy` word while it uses it. Another thread, with the pool's lock, can
 * thus close a cache, and take objects from it. The owner of a closed cache needs the pool's lock,
 * and opens it again.
 *
 * - The peak is exact with no shared counter. A thread may pop only down to its guarded floor, and
 *   the floors are kept so high that all threads together cannot pass the peak.
 * - The chunks and their map change only while all caches are closed, so `busy` is enough to
 *   read them.
 * - An object's mark is GUARD_MARK_LIVE from its get to its return, which changes it atomically.
 *   So of two returns at the same moment, one is refused. */
#include "concurrent_internal.h"

#include "chunk_map.h"

#define GUARD_MARK_LIVE (GP_PRIVATE_MARK_RETURNED - 1)

static inline bool guard_try_hold(gp_cache *cache) {
    return gp_atomic_change(&cache->busy, 0, 1);
}

static inline void guard_let_go(gp_cache *cache) {
    gp_atomic_store_32(&cache->busy, 0);
}

static inline uint32_t **guard_marks(gp_cache *cache) {
    return (uint32_t **)(void *)(gp_private_cache_slots(cache) + cache->capacity);
}

/* NULL unless one of the pool's objects starts at the address. */
static inline uint32_t *guard_find_mark(const gp_concurrent *pool, const void *object) {
    size_t index = 0;
    gp_chunk *chunk = gp_chunk_map_find(&pool->depot.map, object, &index);
    return chunk != NULL ? &chunk->marks[index] : NULL;
}

static inline bool guard_claim(uint32_t *mark) {
    return gp_atomic_change(mark, GUARD_MARK_LIVE, GP_PRIVATE_MARK_RETURNED);
}

/* Needs the lock, as do the next four. The cache may be NULL. */
static void guard_close(gp_cache *cache) {
    if (cache != NULL && cache->guarded_floor != SIZE_MAX) {
        while (!guard_try_hold(cache)) {
            gp_thread_yield();
        }
        cache->guarded_floor = SIZE_MAX;
        cache->guarded_ceiling = 0;
        guard_let_go(cache);
    }
}

void gp_guard_stop(gp_concurrent *pool) {
    size_t place = 0;
    for (gp_cache *cache; (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
        guard_close(cache);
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
    gp_stack_take(depot, &object, 1);
    pool->changers--;
    gp_cache *cache = object != NULL
                          ? gp_cache_refill(pool, 1, stopped ? gp_stack_idle(depot) : depot->count)
                          : NULL;
    for (size_t i = 0; cache != NULL && pool->checked && i < cache->count; i++) {
        guard_marks(cache)[i] = guard_find_mark(pool, gp_private_cache_slots(cache)[i]);
    }
    return object;
}

static inline void *guard_pop(const gp_concurrent *pool, gp_cache *cache, size_t count) {
    void *object = gp_private_cache_slots(cache)[count - 1];
    /* The next one, since the next get's lock would wait for the write to this one. */
    GP_PRIVATE_PREFETCH(gp_private_cache_slots(cache)[count - 1 - (count > 1)]);
    if (pool->checked) {
        gp_atomic_store_32(guard_marks(cache)[count - 1], GUARD_MARK_LIVE);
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
        gp_atomic_store_32(guard_find_mark(pool, object), GUARD_MARK_LIVE);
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
    if (GP_PRIVATE_LIKELY(cache != NULL && guard_try_hold(cache))) {
        size_t count = gp_atomic_load_relaxed(&cache->count);
        if (GP_PRIVATE_LIKELY(count > cache->guarded_floor)) {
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
static inline bool guard_try_hold_room(gp_cache *cache) {
    if (GP_PRIVATE_LIKELY(cache != NULL && guard_try_hold(cache))) {
        if (GP_PRIVATE_LIKELY(gp_atomic_load_relaxed(&cache->count) < cache->guarded_ceiling)) {
            return true;
        }
        guard_let_go(cache);
    }
    return false;
}

/* Holds the thread's cache and gives it, or else takes the lock and gives NULL. */
static gp_cache *guard_begin_return(gp_concurrent *pool) {
    gp_cache *cache = gp_cache_own(pool);
    if (guard_try_hold_room(cache)) {
        return cache;
    }
    gp_mutex_lock(&pool->lock);
    return NULL;
}

static inline void guard_end_return(gp_concurrent *pool, gp_cache *held) {
    if (GP_PRIVATE_LIKELY(held != NULL)) {
        guard_let_go(held);
    } else {
        gp_mutex_unlock(&pool->lock);
    }
}

static inline void guard_push(const gp_concurrent *pool, gp_cache *cache, void *object,
                              uint32_t *mark) {
    size_t count = cache->count;
    gp_private_cache_slots(cache)[count] = object;
    if (pool->checked) {
        guard_marks(cache)[count] = mark;
    }
    gp_atomic_store_relaxed(&cache->count, count + 1);
}

/* Needs the lock. */
static GP_PRIVATE_NOINLINE void guard_put_slowly(gp_concurrent *pool, void *object,
                                                 uint32_t *mark) {
    gp_cache *cache = gp_cache_own(pool);
    guard_close(cache);
    if (cache != NULL && cache->count < cache->allowance) {
        guard_push(pool, cache, object, mark);
    } else {
        cache = gp_cache_overflow(pool, &object, 1);
    }
    guard_open(pool, cache, guard_most_live(pool));
}

static GP_PRIVATE_NOINLINE gp_status guard_return_slowly(gp_concurrent *pool, void *object,
                                                         gp_private_end *end) {
    gp_cache *held = guard_begin_return(pool);
    gp_status status = object != NULL ? GP_OK : GP_ERROR_ARGUMENT;
    uint32_t *mark = NULL;
    if (pool->checked && status == GP_OK) {
        mark = guard_find_mark(pool, object);
        status = mark == NULL        ? GP_ERROR_FOREIGN
                 : guard_claim(mark) ? GP_OK
                                     : GP_ERROR_DOUBLE_RETURN;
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
    if (GP_PRIVATE_LIKELY(held != NULL)) {
        guard_push(pool, held, object, mark);
    } else {
        guard_put_slowly(pool, object, mark);
    }
    guard_end_return(pool, held);
    return GP_OK;
}

gp_status gp_guard_return(gp_concurrent *pool, void *object, gp_private_end *end) {
    gp_cache *cache = gp_private_own_entry(pool);
    if (end == NULL && object != NULL && !pool->intercepts && guard_try_hold_room(cache)) {
        uint32_t *mark = pool->checked ? guard_find_mark(pool, object) : NULL;
        if (GP_PRIVATE_LIKELY(!pool->checked || (mark != NULL && guard_claim(mark)))) {
            guard_push(pool, cache, object, mark);
            guard_let_go(cache);
            return GP_OK;
        }
        guard_let_go(cache);
    }
    return guard_return_slowly(pool, object, end);
}
