#include "concurrent_internal.h"

#include "sanitizer.h"

/* The builders that this thread is inside, of any pool, but only of this copy of the library. */
static GP_THREAD_LOCAL size_t concurrent_depth;

void gp_concurrent_enter(gp_concurrent *pool, gp_builder *builder) {
    gp_mutex_lock(&pool->lock);
    *builder = (gp_builder){0};
    if (pool->depot.store.desc.hooks.construct != NULL) {
        *builder = (gp_builder){gp_private_thread_self(), pool->builders};
        pool->builders = builder;
        concurrent_depth++;
    }
}

void gp_concurrent_leave(gp_concurrent *pool, const gp_builder *builder) {
    if (builder->thread != 0) {
        gp_builder **link = &pool->builders;
        while (*link != builder) {
            link = &(*link)->next;
        }
        *link = builder->next;
        concurrent_depth--;
    }
    gp_mutex_unlock(&pool->lock);
}

/* When another thread is constructing the last objects that the limit allows, a get waits for
 * them rather than fail. A hook cannot wait: the objects may be its own caller's. */
static bool concurrent_must_wait(const gp_concurrent *pool, const gp_builder *builder) {
    const gp_store *store = &pool->depot.store;
    if (store->pending == 0 || gp_stack_idle(&pool->depot) != 0 || gp_store_growth(store) != 0) {
        return false;
    }
    const gp_builder *outer = builder->next;
    while (outer != NULL && outer->thread != builder->thread) {
        outer = outer->next;
    }
    bool alone =
        pool->builders == builder && builder->next == NULL; /* after a fork from within a hook */
    return outer == NULL && concurrent_depth == 1 && !alone;
}

bool gp_concurrent_wait(gp_concurrent *pool, const gp_builder *builder) {
    if (!concurrent_must_wait(pool, builder)) {
        return false;
    }
    gp_mutex_unlock(&pool->lock);
    gp_thread_yield();
    gp_mutex_lock(&pool->lock);
    return true;
}

static size_t concurrent_get_locked(gp_concurrent *pool, void **objects, size_t count) {
    size_t got = 0;
    gp_builder builder;
    gp_concurrent_enter(pool, &builder);
    for (; got < count; got++) {
        while (gp_concurrent_wait(pool, &builder)) {
        }
        objects[got] = gp_stack_get(&pool->depot);
        if (objects[got] == NULL) {
            break;
        }
    }
    gp_concurrent_leave(pool, &builder);
    return got;
}

size_t gp_concurrent_get_many(gp_concurrent *pool, void **objects, size_t count) {
    if (pool->mode == GP_CONCURRENT_LOCKED) {
        return concurrent_get_locked(pool, objects, count);
    }
    size_t got = 0;
    if (pool->mode == GP_CONCURRENT_GUARDED) {
        while (got < count && (objects[got] = gp_guard_get(pool)) != NULL) {
            got++;
        }
        return got;
    }
    got = gp_cache_take(pool, objects, count);
    for (size_t i = 0; pool->intercepts && i < got; i++) {
        gp_store_begin_use(&pool->depot.store, objects[i]);
    }
    return got;
}

gp_status gp_concurrent_return_many(gp_concurrent *pool, void *const *objects, size_t count) {
    gp_status status = GP_OK;
    if (pool->closing) {
        return GP_ERROR_BUSY;
    }
    if (pool->mode != GP_CONCURRENT_CACHED) {
        for (size_t i = 0; i < count; i++) {
            gp_status next = gp_private_concurrent_return(pool, objects[i], NULL);
            status = status != GP_OK ? status : next;
        }
        return status;
    }
    for (size_t start = 0, end = 0; start < count; start = ++end) {
        while (end < count && objects[end] != NULL) {
            end++;
        }
        for (size_t i = start; pool->intercepts && i < end; i++) {
            gp_store_end_use(&pool->depot.store, objects[i]);
        }
        gp_cache_put(pool, objects + start, end - start);
        if (end < count) {
            status = gp_store_report_misuse(&pool->depot.store,
                                            (gp_misuse){.status = GP_ERROR_ARGUMENT});
        }
    }
    return status;
}

/* These two begin with the inline path of a thread beyond the table's first row. */
static GP_PRIVATE_NOINLINE void *concurrent_get_unguarded(gp_concurrent *pool) {
    void *object = gp_private_cache_pop(gp_cache_own(pool));
    if (object == NULL) {
        gp_concurrent_get_many(pool, &object, 1);
    }
    return object;
}

static GP_PRIVATE_NOINLINE gp_status concurrent_return_unguarded(gp_concurrent *pool, void *object,
                                                                 gp_private_end *end) {
    if (pool->mode == GP_CONCURRENT_LOCKED) {
        gp_mutex_lock(&pool->lock);
        /* Not gp_private_stack_end, which would call `end` with the lock held. */
        gp_status status = end != NULL ? gp_private_stack_return(&pool->depot, object, end)
                                       : gp_stack_return(&pool->depot, object);
        gp_mutex_unlock(&pool->lock);
        return status;
    }
    if (end != NULL && object != NULL) {
        end(object);
    }
    void *objects[] = {object};
    return gp_private_cache_push(gp_cache_own(pool), object)
               ? GP_OK
               : gp_concurrent_return_many(pool, objects, 1);
}

void *gp_private_concurrent_get(gp_concurrent *pool) {
    return pool->mode == GP_CONCURRENT_GUARDED ? gp_guard_get(pool)
                                               : concurrent_get_unguarded(pool);
}

gp_status gp_private_concurrent_return(gp_concurrent *pool, void *object, gp_private_end *end) {
    if (pool->closing) {
        return GP_ERROR_BUSY;
    }
    return pool->mode == GP_CONCURRENT_GUARDED ? gp_guard_return(pool, object, end)
                                               : concurrent_return_unguarded(pool, object, end);
}

/* For a depot that has no memory for marks, where telling what is idle would take a search. */
static void *concurrent_next_used(const gp_store *store, gp_walk *walk) {
    while (walk->chunk != NULL && walk->index >= walk->chunk->used) {
        walk->chunk = walk->chunk->next;
        walk->index = 0;
    }
    return walk->chunk != NULL ? gp_chunk_object(store, walk->chunk, walk->index++) : NULL;
}

void *gp_private_concurrent_next(gp_concurrent *pool, gp_walk *walk) {
    gp_mutex_lock(&pool->lock);
    size_t place = 0;
    for (gp_cache *cache;
         !walk->started && (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
        gp_cache_flush(pool, cache, cache->count);
    }
    gp_stack *depot = &pool->depot;
    if (!walk->started && gp_stack_live(depot) != 0 && !gp_stack_start_checking(depot)) {
        *walk = (gp_walk){.started = true, .part = pool, .chunk = depot->store.first};
    }
    void *object =
        walk->part != NULL ? concurrent_next_used(&depot->store, walk) : gp_stack_next(depot, walk);
    gp_mutex_unlock(&pool->lock);
    return object;
}

bool gp_private_concurrent_has(gp_concurrent *pool, const void *object) {
    const gp_store *store = &pool->depot.store;
    size_t index = 0;
    gp_mutex_lock(&pool->lock);
    bool found = gp_store_tracks_objects(store)
                     ? gp_private_store_slot(store, object) != GP_PRIVATE_NO_SLOT
                     : gp_store_search(store, object, &index) != NULL;
    gp_mutex_unlock(&pool->lock);
    return found;
}

bool gp_private_concurrent_was_forked(const gp_concurrent *pool) {
    return pool->was_forked;
}

gp_status gp_concurrent_prewarm(gp_concurrent *pool, size_t capacity) {
    gp_builder builder;
    gp_concurrent_enter(pool, &builder);
    gp_guard_stop(pool);
    pool->changers++;
    gp_status status = gp_stack_prewarm(&pool->depot, capacity);
    pool->changers--;
    if (status == GP_OK && pool->mode != GP_CONCURRENT_LOCKED && capacity != 0) {
        gp_cache_prepare(pool);
    }
    gp_concurrent_leave(pool, &builder);
    return status;
}

void gp_concurrent_flush(gp_concurrent *pool) {
    gp_cache *cache = gp_cache_own(pool);
    if (cache != NULL) {
        gp_mutex_lock(&pool->lock);
        gp_guard_stop(pool);
        gp_cache_flush(pool, cache, cache->count);
        gp_mutex_unlock(&pool->lock);
    }
}

size_t gp_concurrent_trim(gp_concurrent *pool, size_t keep_idle) {
    gp_cache_release_own(pool);
    gp_mutex_lock(&pool->lock);
    gp_cache_release(pool, pool->spare);
    pool->spare = NULL;
    gp_guard_stop(pool);
    size_t place = 0;
    for (gp_cache *cache; pool->mode == GP_CONCURRENT_GUARDED &&
                          (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
        gp_cache_flush(pool, cache, cache->count);
    }
    pool->changers++;
    size_t released = gp_stack_trim(&pool->depot, keep_idle);
    pool->changers--;
    gp_mutex_unlock(&pool->lock);
    return released;
}

gp_stats gp_concurrent_stats(gp_concurrent *pool) {
    gp_mutex_lock(&pool->lock);
    gp_guard_stop(pool);
    size_t live = gp_stack_live(&pool->depot);
    size_t place = 0;
    for (const gp_cache *cache; (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
        /* An object that moves between two threads meanwhile is seen in both their caches. */
        live -= gp_size_min(live, gp_atomic_load_relaxed(&cache->count));
    }
    gp_stats stats = gp_store_stats(&pool->depot.store, live);
    if (pool->mode == GP_CONCURRENT_GUARDED) {
        stats.peak_live = pool->peak_live;
    }
    gp_mutex_unlock(&pool->lock);
    stats.reserved_bytes += sizeof *pool;
    return stats;
}

static gp_concurrent *concurrent_of(gp_exit_listener *listener) {
    return GP_CONTAINER(listener, gp_concurrent, caches.listener);
}

static bool concurrent_thread_ends(gp_exit_listener *listener) {
    return gp_cache_release_own(concurrent_of(listener));
}

static void concurrent_before_fork(gp_exit_listener *listener) {
    gp_guard_stop(concurrent_of(listener));
}

/* The other threads are gone. Their idle objects go to the depot, and no get waits for what they
 * were constructing. */
static void concurrent_in_child(gp_exit_listener *listener) {
    gp_concurrent *pool = concurrent_of(listener);
    pool->was_forked = true;
    size_t place = 0;
    for (gp_cache *cache; (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
        gp_cache_flush(pool, cache, cache->count);
    }
    for (gp_builder **link = &pool->builders; *link != NULL;) {
        if ((*link)->thread == gp_private_thread_self()) {
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    }
    if (pool->builders == NULL) {
        pool->depot.store.pending = 0;
    }
}

const gp_exit_calls *gp_concurrent_exit_calls(void) {
    static const gp_exit_calls calls = {concurrent_thread_ends, concurrent_before_fork,
                                        concurrent_in_child};
    return &calls;
}

static gp_concurrent_mode concurrent_mode(const gp_pool_desc *desc) {
    if (desc->max_idle != 0 || desc->plain_malloc || desc->buffer != NULL) {
        return GP_CONCURRENT_LOCKED;
    }
    return desc->checked || desc->max_live != 0 ? GP_CONCURRENT_GUARDED : GP_CONCURRENT_CACHED;
}

gp_status gp_concurrent_create(gp_concurrent **pool, const gp_pool_desc *desc) {
    if (pool == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *pool = NULL;
    gp_stack depot;
    gp_status status = gp_stack_init(&depot, desc);
    if (status != GP_OK) {
        return status;
    }
    gp_concurrent *made = gp_allocate(&desc->allocator, sizeof *made, _Alignof(gp_concurrent));
    if (made != NULL) {
        *made = (gp_concurrent){.mode = concurrent_mode(desc),
                                .checked = desc->checked,
                                .intercepts = depot.store.intercepts,
                                .depot = depot};
    }
    if (made == NULL || !gp_mutex_init(&made->lock)) {
        gp_release(&desc->allocator, made, sizeof *made, _Alignof(gp_concurrent));
        gp_stack_destroy(&depot);
        return GP_ERROR_MEMORY;
    }
    made->depot.store.lock = &made->lock;
    made->can_fence_all = made->mode == GP_CONCURRENT_GUARDED && gp_fence_all_prepare();
    made->seeks_races = gp_sanitizer_seeks_races();
    gp_exit_listener_open(&made->caches.listener, &made->lock, gp_concurrent_exit_calls());
    *pool = made;
    return gp_concurrent_prewarm(made, desc->capacity); /* only the first cache is left to make */
}

size_t gp_concurrent_destroy(gp_concurrent *pool) {
    if (pool == NULL) {
        return 0;
    }
    gp_allocator allocator = pool->depot.store.desc.allocator;
    gp_exit_listener_close(&pool->caches.listener);
    pool->closing = true;
    size_t place = 0;
    for (gp_cache *cache; (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
        gp_cache_release(pool, cache);
    }
    gp_cache_release(pool, pool->spare);
    pool->spare = NULL;
    gp_thread_table_release(&pool->caches, &pool->depot.store);
    pool->depot.store.lock = NULL;
    size_t leaks = gp_stack_destroy(&pool->depot);
    gp_mutex_destroy(&pool->lock);
    gp_release(&allocator, pool, sizeof *pool, _Alignof(gp_concurrent));
    return leaks;
}

static gp_stats concurrent_ref_stats(void *pool) {
    return gp_concurrent_stats(pool);
}

static gp_status concurrent_ref_prewarm(void *pool, size_t capacity) {
    return gp_concurrent_prewarm(pool, capacity);
}

/* Needs the lock. */
static void concurrent_set_bounds(gp_concurrent *pool) {
    pool->intercepts = pool->depot.store.intercepts;
    size_t place = 0;
    for (gp_cache *cache; (cache = gp_thread_table_next(&pool->caches, &place)) != NULL;) {
        gp_cache_set_bounds(pool, cache);
    }
}

gp_status gp_concurrent_set_hooks(gp_concurrent *pool, const gp_hooks *hooks) {
    gp_mutex_lock(&pool->lock);
    gp_status status = gp_stack_set_hooks(&pool->depot, hooks);
    concurrent_set_bounds(pool);
    gp_mutex_unlock(&pool->lock);
    return status;
}

static gp_status concurrent_ref_observe(void *user, const gp_observer *observer) {
    gp_concurrent *pool = user;
    gp_mutex_lock(&pool->lock);
    gp_status status = gp_stack_observe(&pool->depot, observer);
    concurrent_set_bounds(pool);
    gp_mutex_unlock(&pool->lock);
    return status;
}

gp_pool_ref gp_concurrent_ref(gp_concurrent *pool) {
    return (gp_pool_ref){pool,
                         concurrent_ref_stats,
                         pool->depot.store.desc.buffer == NULL ? concurrent_ref_prewarm : NULL,
                         concurrent_ref_observe,
                         pool->depot.store.desc.object_size,
                         GP_POOL_SHARED};
}
