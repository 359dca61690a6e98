#include <gamepool/scoped.h>

#include "store.h"

static size_t scoped_live(const gp_scoped *pool) {
    if (pool->chunk == NULL) {
        return 0;
    }
    return pool->live_before +
           (pool->cursor - (uintptr_t)pool->chunk->objects) / pool->store.stride;
}

static uintptr_t scoped_chunk_end(const gp_scoped *pool) {
    return (uintptr_t)gp_chunk_object(&pool->store, pool->chunk, pool->chunk->count);
}

/* A return of all is inline while the objects lie in the first chunk, and set no new peak. */
static void scoped_set_limit(gp_scoped *pool) {
    const gp_store *store = &pool->store;
    bool plain = !store->intercepts && !store->closing && pool->chunk != NULL;
    pool->limit = plain ? scoped_chunk_end(pool) : 0;
    pool->return_limit = 0;
    if (plain && pool->chunk == store->first) {
        pool->start = (uintptr_t)pool->chunk->objects;
        pool->return_limit =
            pool->start + gp_size_min(store->peak_live, pool->chunk->count) * store->stride + 1;
    }
}

/* Due when no object is live. */
static void scoped_leave_chunks(gp_scoped *pool) {
    pool->chunk = NULL;
    pool->live_before = 0;
    scoped_set_limit(pool);
}

static bool scoped_chunk_has_room(const gp_scoped *pool) {
    return pool->chunk != NULL && pool->cursor < scoped_chunk_end(pool);
}

static gp_chunk *scoped_next_chunk(const gp_scoped *pool) {
    return pool->chunk != NULL ? pool->chunk->next : pool->store.first;
}

void *gp_private_scoped_get(gp_scoped *pool) {
    gp_store *store = &pool->store;
    if (store->closing || pool->returning ||
        (!scoped_chunk_has_room(pool) && scoped_next_chunk(pool) == NULL &&
         !gp_store_grow(store, gp_store_growth(store), NULL, NULL))) {
        return NULL;
    }
    if (!scoped_chunk_has_room(pool)) {
        pool->live_before += pool->chunk != NULL ? pool->chunk->count : 0;
        pool->chunk = scoped_next_chunk(pool);
        pool->cursor = (uintptr_t)pool->chunk->objects;
        scoped_set_limit(pool);
    }
    void *object = (void *)pool->cursor;
    pool->cursor += store->stride;
    if (store->intercepts) {
        gp_store_begin_use(store, object);
    }
    return object;
}

size_t gp_scoped_get_many(gp_scoped *pool, void **objects, size_t count) {
    size_t got = 0;
    while (got < count && (objects[got] = gp_scoped_get(pool)) != NULL) {
        got++;
    }
    return got;
}

static void scoped_visit_live(const gp_scoped *pool, void (*visit)(const gp_store *, void *)) {
    size_t left = scoped_live(pool);
    for (const gp_chunk *chunk = pool->store.first; left != 0; chunk = chunk->next) {
        for (size_t i = 0; i < chunk->count && left != 0; i++, left--) {
            visit(&pool->store, gp_chunk_object(&pool->store, chunk, i));
        }
    }
}

gp_status gp_private_scoped_return_all(gp_scoped *pool) {
    gp_store *store = &pool->store;
    if (store->closing || pool->returning) {
        return GP_ERROR_BUSY;
    }
    store->peak_live = gp_size_max(store->peak_live, scoped_live(pool));
    if (store->watched || store->observer != NULL || store->desc.hooks.on_return != NULL) {
        pool->returning = true;
        scoped_visit_live(pool, gp_store_end_use);
        pool->returning = false;
    }
    scoped_leave_chunks(pool);
    return GP_OK;
}

gp_status gp_scoped_set_hooks(gp_scoped *pool, const gp_hooks *hooks) {
    gp_status status = gp_store_set_hooks(&pool->store, hooks);
    scoped_set_limit(pool);
    return status;
}

gp_status gp_scoped_prewarm(gp_scoped *pool, size_t capacity) {
    return gp_store_prewarm(&pool->store, capacity, NULL, NULL);
}

size_t gp_scoped_trim(gp_scoped *pool, size_t keep_idle) {
    gp_store *store = &pool->store;
    if (store->closing || pool->returning || store->desc.buffer != NULL) {
        return 0;
    }
    if (scoped_live(pool) == 0) {
        scoped_leave_chunks(pool);
    }
    size_t idle = store->capacity - scoped_live(pool);
    size_t released = 0;
    gp_chunk *detached = NULL;
    for (gp_chunk *chunk = store->last, *previous; chunk != pool->chunk; chunk = previous) {
        previous = chunk->previous;
        if (gp_size_add(released + chunk->count, keep_idle) <= idle) {
            released += chunk->count;
            gp_store_detach(store, chunk, &detached);
        }
    }
    gp_store_discard(store, detached);
    return released;
}

gp_status gp_scoped_init(gp_scoped *pool, const gp_pool_desc *desc) {
    if (pool == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *pool = (gp_scoped){0};
    gp_status status = gp_store_init_untracked(&pool->store, desc);
    if (status == GP_OK) {
        status = gp_scoped_prewarm(pool, pool->store.desc.capacity);
    }
    if (status != GP_OK) {
        gp_scoped_destroy(pool);
    }
    return status;
}

size_t gp_scoped_destroy(gp_scoped *pool) {
    if (pool == NULL) {
        return 0;
    }
    size_t leaks = scoped_live(pool);
    pool->store.closing = true;
    scoped_set_limit(pool);
    if (pool->store.desc.hooks.on_leak != NULL) {
        scoped_visit_live(pool, gp_store_report_leak);
    }
    pool->chunk = NULL;
    gp_store_destroy(&pool->store);
    return leaks;
}

gp_stats gp_scoped_stats(const gp_scoped *pool) {
    return gp_store_stats(&pool->store, scoped_live(pool));
}

static gp_stats scoped_ref_stats(void *pool) {
    return gp_scoped_stats(pool);
}

static gp_status scoped_ref_prewarm(void *pool, size_t capacity) {
    return gp_scoped_prewarm(pool, capacity);
}

static gp_status scoped_ref_observe(void *user, const gp_observer *observer) {
    gp_scoped *pool = user;
    gp_status status = gp_store_observe(&pool->store, observer);
    scoped_set_limit(pool);
    return status;
}

gp_pool_ref gp_scoped_ref(gp_scoped *pool) {
    return (gp_pool_ref){pool,
                         scoped_ref_stats,
                         pool->store.desc.buffer == NULL ? scoped_ref_prewarm : NULL,
                         scoped_ref_observe,
                         pool->store.desc.object_size,
                         GP_POOL_STABLE};
}
