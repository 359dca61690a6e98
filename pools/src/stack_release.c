/* Trimming and destroying a stack pool. A trim keeps the order of the idle objects that stay, so
 * what later gets give does not depend on addresses. */
#include "stack_internal.h"

#include "chunk_map.h"

/* Stands in a chunk's count of returned objects, once the trim has chosen it. */
#define RELEASE_CHOSEN SIZE_MAX

/* An unchecked pool has a map only during a trim, and only if there was memory for it. */
static inline gp_chunk *release_chunk_of(const gp_store *store, const void *object) {
    size_t index = 0;
    return GP_PRIVATE_LIKELY(store->map.entries != NULL) ? gp_chunk_map_find(store, object, &index)
                                                         : gp_store_search(store, object, &index);
}

static size_t release_count_idle_marks(const gp_store *store, const gp_chunk *chunk) {
    const unsigned char *marks = store->marks + chunk->first_slot;
    size_t count = 0;
    for (size_t i = 0; i < chunk->used; i++) {
        count += marks[i] == GP_PRIVATE_MARK_IDLE;
    }
    return count;
}

/* Singles keep their own list, which shares its place with this count. */
static void release_count_returned(gp_stack *pool) {
    gp_store *store = &pool->store;
    bool tracked = gp_store_tracks_objects(store);
    for (gp_chunk *chunk = store->first; chunk != NULL; chunk = chunk->next) {
        if (!chunk->single) {
            chunk->scratch.returned = tracked ? release_count_idle_marks(store, chunk) : 0;
        }
    }
    for (size_t i = 0; !tracked && i < pool->count; i++) {
        gp_chunk *chunk = release_chunk_of(store, pool->idle[i]);
        if (chunk != NULL) {
            chunk->scratch.returned++;
        }
    }
}

/* The newest first. Gives whether it chose any. */
static bool release_choose(gp_stack *pool, size_t keep_idle, size_t enough) {
    size_t spare = gp_stack_idle(pool) - keep_idle;
    size_t capacity = pool->store.capacity;
    for (gp_chunk *chunk = pool->store.last; chunk != NULL && capacity > enough;
         chunk = chunk->previous) {
        if (!chunk->single && chunk->count <= spare && chunk->scratch.returned == chunk->used) {
            chunk->scratch.returned = RELEASE_CHOSEN;
            spare -= chunk->count;
            capacity -= chunk->count;
        }
    }
    return capacity != pool->store.capacity;
}

static gp_chunk *release_detach_chosen(gp_stack *pool) {
    gp_chunk *detached = NULL;
    for (gp_chunk *chunk = pool->store.last, *previous; chunk != NULL; chunk = previous) {
        previous = chunk->previous;
        if (!chunk->single && chunk->scratch.returned == RELEASE_CHOSEN) {
            pool->used -= chunk->used;
            gp_store_detach(&pool->store, chunk, &detached);
        }
    }
    return detached;
}

static gp_chunk *release_checked_chunks(gp_stack *pool, size_t keep_idle, size_t enough) {
    release_count_returned(pool);
    if (!release_choose(pool, keep_idle, enough)) {
        return NULL;
    }
    gp_chunk *detached = release_detach_chosen(pool);
    size_t kept = 0;
    for (size_t i = 0; i < pool->count; i++) {
        uint32_t slot = pool->idle_slots[i];
        pool->idle[kept] = pool->idle[i];
        pool->idle_slots[kept] = slot;
        kept += pool->store.marks[slot] == GP_PRIVATE_MARK_IDLE;
    }
    pool->count = kept;
    return detached;
}

static gp_chunk *release_unchecked_chunks(gp_stack *pool, size_t keep_idle, size_t enough) {
    gp_store *store = &pool->store;
    (void)gp_chunk_map_add_all(store);
    release_count_returned(pool);
    if (release_choose(pool, keep_idle, enough)) {
        size_t kept = 0;
        for (size_t i = 0; i < pool->count; i++) {
            const gp_chunk *chunk = release_chunk_of(store, pool->idle[i]);
            pool->idle[kept] = pool->idle[i];
            kept += chunk != NULL && chunk->scratch.returned != RELEASE_CHOSEN;
        }
        pool->count = kept;
    }
    gp_chunk_map_destroy(store);
    return release_detach_chosen(pool);
}

size_t gp_stack_shrink(gp_stack *pool, size_t keep_idle, size_t enough) {
    gp_store *store = &pool->store;
    if (store->closing || store->desc.buffer != NULL) {
        return 0;
    }
    size_t capacity = store->capacity;
    gp_chunk *singles = NULL;
    gp_chunk *chunks = NULL;
    while (pool->idle_single != NULL && gp_stack_idle(pool) > keep_idle &&
           store->capacity > enough) {
        gp_stack_detach_single(pool, &singles);
    }
    if (gp_stack_idle(pool) > keep_idle && store->capacity > enough) {
        chunks = gp_store_tracks_objects(store) ? release_checked_chunks(pool, keep_idle, enough)
                                                : release_unchecked_chunks(pool, keep_idle, enough);
    }
    size_t released = capacity - store->capacity;
    gp_stack_set_bounds(pool);
    gp_store_discard(store, singles);
    gp_store_discard(store, chunks);
    /* Smaller tables need memory, so they come last, and the old ones do if there is none. */
    if (store->capacity - pool->singles < pool->idle_capacity) {
        (void)gp_stack_resize_idle(pool, store->capacity - pool->singles);
    }
    gp_slots_shrink(store);
    return released;
}

size_t gp_stack_trim(gp_stack *pool, size_t keep_idle) {
    return gp_stack_shrink(pool, keep_idle, 0);
}

size_t gp_stack_destroy(gp_stack *pool) {
    if (pool == NULL) {
        return 0;
    }
    gp_store *store = &pool->store;
    size_t leaks = gp_stack_live(pool);
    store->closing = true;
    gp_stack_set_bounds(pool);
    if (leaks != 0 && store->desc.hooks.on_leak != NULL) {
        gp_stack_visit_live(pool, gp_store_report_leak);
    }
    (void)gp_stack_resize_idle(pool, 0);
    gp_store_destroy(store);
    *pool = (gp_stack){.store.closing = true};
    return leaks;
}
