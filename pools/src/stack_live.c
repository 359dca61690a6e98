/* Which of a stack pool's objects are live: the ownership test, and calls on all of them. */
#include "stack_internal.h"

#include <string.h>

#include "chunk_map.h"

bool gp_stack_owns(const gp_stack *pool, const void *object) {
    const gp_store *store = &pool->store;
    if (store->closing) {
        return false;
    }
    if (gp_store_tracks_objects(store)) {
        size_t slot = gp_private_stack_slot(pool, object);
        return slot != GP_PRIVATE_NO_SLOT && store->marks[slot] == GP_PRIVATE_MARK_LIVE;
    }
    size_t index = 0;
    const gp_chunk *chunk = gp_store_search(store, object, &index);
    return chunk != NULL && gp_stack_is_live(pool, chunk, index);
}

void *gp_private_stack_holder(const gp_stack *pool, const void *address) {
    const gp_store *store = &pool->store;
    const gp_private_window *window = &store->window;
    uintptr_t offset = (uintptr_t)address - window->start;
    if (offset >= window->count * store->stride) {
        return gp_chunk_map_holder(store, address);
    }
    size_t index = offset / store->stride;
    bool used = store->marks[window->first_slot + index] >= GP_PRIVATE_MARK_IDLE;
    return used ? (void *)(window->start + index * store->stride) : NULL;
}

bool gp_private_stack_is_busy(const gp_stack *pool) {
    const gp_store *store = &pool->store;
    if (store->marks != NULL && gp_stack_live(pool) != 0) {
        for (const gp_chunk *chunk = store->first; chunk != NULL; chunk = chunk->next) {
            if (memchr(store->marks + chunk->first_slot, GP_PRIVATE_MARK_HELD, chunk->used) !=
                NULL) {
                return true;
            }
        }
    }
    return store->pending != 0;
}

/* Splits at the middle of the address range, so the depth is bounded by the bits of an address
 * whatever the order. qsort would not do: it may allocate. */
static void live_sort(void **objects, size_t count) {
    while (count > 1) {
        uintptr_t low = UINTPTR_MAX;
        uintptr_t high = 0;
        for (size_t i = 0; i < count; i++) {
            uintptr_t address = (uintptr_t)objects[i];
            low = address < low ? address : low;
            high = address > high ? address : high;
        }
        if (low == high) {
            return;
        }
        uintptr_t middle = low + (high - low) / 2;
        size_t below = 0;
        for (size_t i = 0; i < count; i++) {
            void *object = objects[i];
            objects[i] = objects[below];
            objects[below] = object;
            below += (uintptr_t)object <= middle;
        }
        live_sort(objects, below);
        objects += below;
        count -= below;
    }
}

/* How many of the sorted idle objects lie below the chunk's object with this index. */
static size_t live_rank(const gp_stack *pool, const gp_chunk *chunk, size_t index) {
    uintptr_t address = (uintptr_t)gp_chunk_object(&pool->store, chunk, index);
    size_t low = 0;
    for (size_t high = pool->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)pool->idle[middle] < address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void gp_stack_visit_live(gp_stack *pool, void (*visit)(const gp_store *store, void *object)) {
    const gp_store *store = &pool->store;
    bool tracked = gp_store_tracks_objects(store);
    if (!tracked) {
        live_sort(pool->idle, pool->count);
    }
    for (const gp_chunk *chunk = store->first; chunk != NULL; chunk = chunk->next) {
        for (size_t i = 0; i < chunk->used; i++) {
            if (tracked ? gp_stack_is_live(pool, chunk, i)
                        : live_rank(pool, chunk, i) == live_rank(pool, chunk, i + 1)) {
                visit(store, gp_chunk_object(store, chunk, i));
            }
        }
    }
}

/* Last to first, so that the next gets go through memory in order. A held object is left to the
 * call that holds it. */
static void live_list_all_as_idle(gp_stack *pool) {
    const gp_store *store = &pool->store;
    unsigned char *marks = store->marks;
    size_t count = 0;
    for (const gp_chunk *chunk = store->last; chunk != NULL; chunk = chunk->previous) {
        for (size_t index = chunk->used; index-- > 0;) {
            if (marks != NULL) {
                size_t slot = chunk->first_slot + index;
                if (marks[slot] == GP_PRIVATE_MARK_HELD) {
                    continue;
                }
                marks[slot] = GP_PRIVATE_MARK_IDLE;
                pool->idle_slots[count] = (uint32_t)slot;
            }
            pool->idle[count++] = gp_chunk_object(store, chunk, index);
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
