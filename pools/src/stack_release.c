/* Trimming and destroying a stack pool. Both sort the idle objects by address, which tells what
 * each chunk holds without any bookkeeping on the fast path or any memory to work in. */
#include "stack_internal.h"

#include "chunk_map.h"

/* Splits at the middle of the address range, so the depth is bounded by the bits of an address
 * whatever the order. qsort would not do: it may allocate. */
static void release_sort(void **slots, size_t count) {
    while (count > 1) {
        uintptr_t low = UINTPTR_MAX;
        uintptr_t high = 0;
        for (size_t i = 0; i < count; i++) {
            uintptr_t address = (uintptr_t)slots[i];
            low = address < low ? address : low;
            high = address > high ? address : high;
        }
        if (low == high) {
            return;
        }
        uintptr_t middle = low + (high - low) / 2;
        size_t below = 0;
        for (size_t i = 0; i < count; i++) {
            void *object = slots[i];
            slots[i] = slots[below];
            slots[below] = object;
            below += (uintptr_t)object <= middle;
        }
        release_sort(slots, below);
        slots += below;
        count -= below;
    }
}

/* How many of the sorted idle objects lie below the chunk's object with this index. */
static size_t release_rank(const gp_stack *pool, const gp_chunk *chunk, size_t index) {
    uintptr_t address = (uintptr_t)gp_chunk_object(&pool->store, chunk, index);
    size_t low = 0;
    for (size_t high = pool->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)pool->slot_at[middle] < address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static gp_chunk *release_detach_idle_chunks(gp_stack *pool, size_t keep_idle, size_t enough) {
    gp_store *store = &pool->store;
    size_t idle = gp_stack_idle(pool);
    gp_chunk *detached = NULL;
    for (gp_chunk *chunk = store->last, *previous; chunk != NULL && store->capacity > enough;
         chunk = previous) {
        previous = chunk->previous;
        size_t first = release_rank(pool, chunk, 0);
        if (chunk->count > idle || idle - chunk->count < keep_idle ||
            release_rank(pool, chunk, chunk->used) - first != chunk->used) {
            continue;
        }
        idle -= chunk->count;
        chunk->link.first_slot = first;
        if (gp_store_tracks_objects(store)) {
            gp_chunk_map_remove(&pool->map, store, chunk);
        }
        gp_store_detach(store, chunk, &detached);
    }
    return detached;
}

static void release_forget_slots(gp_stack *pool, const gp_chunk *detached) {
    for (const gp_chunk *chunk = detached; chunk != NULL; chunk = chunk->next) {
        for (size_t i = 0; i < chunk->used; i++) {
            pool->slot_at[chunk->link.first_slot + i] = NULL;
        }
        pool->used -= chunk->used;
    }
    size_t kept = 0;
    for (size_t i = 0; i < pool->count; i++) {
        if (pool->slot_at[i] != NULL) {
            pool->slot_at[kept++] = pool->slot_at[i];
        }
    }
    pool->count = kept;
}

void gp_stack_renew_marks(gp_stack *pool) {
    for (size_t slot = 0; pool->map.count != 0 && slot < pool->count; slot++) {
        size_t index = 0;
        gp_chunk *chunk = gp_chunk_map_find(&pool->map, pool->slot_at[slot], &index);
        if (chunk != NULL) {
            chunk->marks[index] = (uint32_t)slot;
        }
    }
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
        release_sort(pool->slot_at, pool->count);
        chunks = release_detach_idle_chunks(pool, keep_idle, enough);
        release_forget_slots(pool, chunks);
        gp_stack_renew_marks(pool);
    }
    size_t released = capacity - store->capacity;
    gp_stack_set_bounds(pool);
    gp_store_discard(store, singles);
    gp_store_discard(store, chunks);
    /* Smaller tables need memory, so they come last, and the old ones do if there is none. */
    if (store->capacity - pool->singles < pool->slot_capacity) {
        (void)gp_stack_resize_slots(pool, store->capacity - pool->singles);
    }
    gp_chunk_map_shrink(&pool->map, store);
    return released;
}

size_t gp_stack_trim(gp_stack *pool, size_t keep_idle) {
    return gp_stack_shrink(pool, keep_idle, 0);
}

void gp_stack_visit_live(gp_stack *pool, void (*visit)(const gp_store *store, void *object)) {
    const gp_store *store = &pool->store;
    release_sort(pool->slot_at, pool->count);
    gp_stack_renew_marks(pool);
    for (const gp_chunk *chunk = store->first; chunk != NULL; chunk = chunk->next) {
        for (size_t i = 0; i < chunk->used; i++) {
            if (chunk->single ? chunk->marks[i] != GP_PRIVATE_MARK_RETURNED
                              : release_rank(pool, chunk, i) == release_rank(pool, chunk, i + 1)) {
                visit(store, gp_chunk_object(store, chunk, i));
            }
        }
    }
}

size_t gp_stack_destroy(gp_stack *pool) {
    if (pool == NULL) {
        return 0;
    }
    gp_store *store = &pool->store;
    size_t leaks = gp_stack_live(pool);
    store->closing = true;
    gp_stack_set_bounds(pool);
    gp_chunk_map_destroy(&pool->map, store);
    if (leaks != 0 && store->desc.hooks.on_leak != NULL) {
        gp_stack_visit_live(pool, gp_store_report_leak);
    }
    (void)gp_stack_resize_slots(pool, 0);
    gp_store_destroy(store);
    *pool = (gp_stack){.store.closing = true};
    return leaks;
}
