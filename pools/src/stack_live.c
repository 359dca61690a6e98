/* Which of a stack pool's objects are live: the ownership test, the walk and the return of all. */
#include "stack_internal.h"

#include "chunk_map.h"

static bool live_is(const gp_stack *pool, const gp_chunk *chunk, size_t index) {
    const void *object = gp_chunk_object(&pool->store, chunk, index);
    if (chunk->marks != NULL) {
        return gp_stack_marks_live(pool, object, chunk->marks[index]);
    }
    size_t slot = 0;
    while (slot < pool->count && pool->slot_at[slot] != object) {
        slot++;
    }
    return slot == pool->count;
}

bool gp_stack_owns(const gp_stack *pool, const void *object) {
    if (pool->store.closing) {
        return false;
    }
    size_t index = 0;
    const gp_chunk *chunk = gp_store_tracks_objects(&pool->store)
                                ? gp_chunk_map_find(&pool->map, object, &index)
                                : gp_store_search(&pool->store, object, &index);
    return chunk != NULL && live_is(pool, chunk, index);
}

void *gp_private_stack_holder(const gp_stack *pool, const void *address) {
    const gp_chunk_map *map = &pool->map;
    const size_t stride = pool->store.stride;
    if (map->entries == NULL) {
        return NULL;
    }
    /* The map lists a chunk under the granules in which its objects start. */
    for (uintptr_t back = 0; back < 2; back++) {
        size_t at =
            gp_private_map_home(map, (uintptr_t)address - back * gp_chunk_map_granule_bytes(map));
        for (const gp_chunk *chunk; (chunk = map->entries[at].chunk) != NULL;
             at = gp_chunk_map_next(map, at)) {
            uintptr_t offset = (uintptr_t)address - (uintptr_t)chunk->objects;
            if (offset < chunk->used * stride) {
                return gp_chunk_object(&pool->store, chunk, offset / stride);
            }
        }
    }
    return NULL;
}

/* Makes the pool a checked one, or leaves it as it is. A buffer has room for this in reserve. */
static void live_start_checking(gp_stack *pool) {
    gp_store *store = &pool->store;
    if (store->pending != 0 || store->capacity >= GP_PRIVATE_MARK_RETURNED) {
        return;
    }
    gp_chunk *chunk = store->first;
    while (chunk != NULL && gp_chunk_add_marks(store, chunk) &&
           gp_chunk_map_add(&pool->map, store, chunk)) {
        chunk = chunk->next;
    }
    if (chunk == NULL) {
        store->desc.checked = true;
        gp_stack_renew_marks(pool);
        gp_stack_set_bounds(pool);
        return;
    }
    for (chunk = store->first; chunk != NULL; chunk = chunk->next) {
        gp_chunk_drop_marks(store, chunk);
    }
    gp_chunk_map_destroy(&pool->map, store);
}

static void live_enter(gp_walk *walk, gp_chunk *chunk) {
    walk->chunk = chunk;
    walk->index = 0;
    walk->serial = chunk != NULL ? chunk->serial : 0;
}

/* Chunks have been released since the last step, perhaps the walk's own. Where each return
 * releases one, a search from the start would make the walk quadratic. */
static void live_find_place(const gp_store *store, gp_walk *walk) {
    if (store->detaches == walk->detaches + 1) {
        if ((uintptr_t)walk->chunk == store->last_detached) {
            live_enter(walk, store->after_detached);
        }
        return;
    }
    gp_chunk *chunk = store->first;
    while (chunk != NULL && chunk->serial < walk->serial) {
        chunk = chunk->next;
    }
    if (chunk == NULL || chunk->serial != walk->serial) {
        live_enter(walk, chunk);
    }
}

void *gp_stack_next(gp_stack *pool, gp_walk *walk) {
    const gp_store *store = &pool->store;
    if (store->closing || gp_stack_live(pool) == 0) {
        return NULL;
    }
    if (!walk->started) {
        if (!gp_store_tracks_objects(store)) {
            live_start_checking(pool);
        }
        walk->started = true;
        live_enter(walk, store->first);
    } else if (walk->detaches != store->detaches && walk->chunk != NULL) {
        live_find_place(store, walk);
    }
    walk->detaches = store->detaches;
    for (const gp_chunk *chunk; (chunk = walk->chunk) != NULL; live_enter(walk, chunk->next)) {
        for (size_t index = walk->index; index < chunk->used; index++) {
            if (live_is(pool, chunk, index)) {
                walk->index = index + 1;
                return gp_chunk_object(store, chunk, index);
            }
        }
    }
    return NULL;
}

/* Last to first, so that the next gets go through memory in order. */
static void live_list_all_as_idle(gp_stack *pool) {
    size_t count = 0;
    for (gp_chunk *chunk = pool->store.last; chunk != NULL; chunk = chunk->previous) {
        for (size_t index = chunk->used; index-- > 0; count++) {
            pool->slot_at[count] = gp_chunk_object(&pool->store, chunk, index);
            if (chunk->marks != NULL) {
                chunk->marks[index] = (uint32_t)count;
            }
        }
    }
    pool->count = count;
}

gp_status gp_stack_return_all(gp_stack *pool) {
    const gp_store *store = &pool->store;
    if (store->closing) {
        return GP_ERROR_BUSY;
    }
    if (store->desc.hooks.on_return != NULL || pool->singles != 0) {
        gp_walk walk = {0};
        for (void *object; (object = gp_stack_next(pool, &walk)) != NULL;) {
            gp_stack_return(pool, object);
        }
    } else if (gp_stack_live(pool) != 0) {
        if (store->watched || store->observer != NULL) {
            gp_stack_visit_live(pool, gp_store_end_use);
        }
        live_list_all_as_idle(pool);
    }
    return GP_OK;
}
