/* Making, sizing and releasing the chunks of a store. */
#include "store.h"

#include <string.h>

#include "chunk_map.h"
#include "sanitizer.h"

/* A pool's first chunk is about this small, because a program may have thousands of pools. */
#define CHUNK_FIRST_BYTES ((size_t)128)
/* Chunks double up to this size. After that they add an eighth, which bounds the slack. */
#define CHUNK_DOUBLING_BYTES ((size_t)4096)
/* Constructors are the cost of growth, so a miss runs only this many. */
#define CHUNK_MOST_CONSTRUCTED ((size_t)16)

static size_t chunk_header_offset(const gp_store *store, size_t count) {
    return gp_size_align(gp_size_multiply(store->stride, count), sizeof(void *));
}

static size_t chunk_bytes(const gp_store *store, size_t count) {
    return gp_size_add(chunk_header_offset(store, count), sizeof(gp_chunk));
}

/* Starting on a cache line keeps objects from straddling two, but wastes heap on small blocks. */
static size_t chunk_alignment(const gp_store *store, size_t count) {
    bool large = gp_size_multiply(store->stride, count) >= 16 * GP_CACHE_LINE;
    return gp_size_max(store->desc.alignment, large ? GP_CACHE_LINE : sizeof(void *));
}

static void chunk_destruct(const gp_store *store, const gp_chunk *chunk, size_t count) {
    const gp_hooks *hooks = &store->desc.hooks;
    if (store->watched) {
        gp_sanitizer_allow(chunk->objects, chunk->count * store->stride);
    }
    if (hooks->destruct != NULL) {
        gp_store_unlock(store);
        for (size_t i = 0; i < count; i++) {
            hooks->destruct(gp_chunk_object(store, chunk, i), hooks->user);
        }
        gp_store_relock(store);
    }
}

static gp_chunk *chunk_allocate_on_heap(gp_store *store, size_t count) {
    unsigned char *block =
        gp_store_allocate(store, chunk_bytes(store, count), chunk_alignment(store, count));
    if (block == NULL) {
        return NULL;
    }
    gp_chunk *chunk = (gp_chunk *)(void *)(block + chunk_header_offset(store, count));
    *chunk = (gp_chunk){.objects = block, .first_slot = GP_PRIVATE_NO_SLOT, .count = count};
    return chunk;
}

static gp_chunk *chunk_allocate_in_range(gp_store *store, size_t first_slot, size_t count) {
    unsigned char *objects = gp_range_take(store, first_slot, count);
    if (objects == NULL) {
        return NULL;
    }
    gp_chunk *chunk = gp_store_allocate(store, sizeof *chunk, _Alignof(gp_chunk));
    if (chunk == NULL) {
        gp_range_give_back(store, first_slot, count);
        return NULL;
    }
    *chunk =
        (gp_chunk){.objects = objects, .first_slot = first_slot, .count = count, .in_range = true};
    return chunk;
}

static void chunk_release_memory(gp_store *store, gp_chunk *chunk) {
    if (chunk->in_range) {
        gp_range_give_back(store, chunk->first_slot, chunk->count);
        gp_store_release(store, chunk, sizeof *chunk, _Alignof(gp_chunk));
    } else {
        gp_store_release(store, chunk->objects, chunk_bytes(store, chunk->count),
                         chunk_alignment(store, chunk->count));
    }
}

/* Lists a heap chunk in the map, unless it is there. False if memory ran out. */
static bool chunk_map(gp_store *store, gp_chunk *chunk) {
    if (chunk->in_range || chunk->in_map) {
        return true;
    }
    chunk->in_map = gp_chunk_map_add(store, chunk);
    return chunk->in_map;
}

static void chunk_unmap(gp_store *store, gp_chunk *chunk) {
    if (chunk->in_map) {
        gp_chunk_map_remove(store, chunk);
        chunk->in_map = false;
    }
}

/* With its slots, if the store tracks its objects. NULL if memory ran out. */
static gp_chunk *chunk_allocate(gp_store *store, size_t count) {
    if (!gp_store_tracks_objects(store)) {
        return chunk_allocate_on_heap(store, count);
    }
    if (store->first != NULL && !chunk_map(store, store->first)) {
        return NULL;
    }
    gp_range_consider(store, count);
    size_t first_slot = gp_slots_find(store, count);
    gp_chunk *chunk = gp_range_has_slot(store, first_slot)
                          ? chunk_allocate_in_range(store, first_slot, count)
                          : chunk_allocate_on_heap(store, count);
    if (chunk == NULL) {
        return NULL;
    }
    chunk->first_slot = first_slot;
    if (!gp_slots_claim(store, first_slot, count)) {
        chunk_release_memory(store, chunk);
        return NULL;
    }
    return chunk;
}

/* A chunk has no slots if it was on its way out when its store became a checked one. */
static void chunk_release(gp_store *store, gp_chunk *chunk) {
    if (gp_store_tracks_objects(store) && chunk->first_slot != GP_PRIVATE_NO_SLOT) {
        gp_slots_vacate(store, chunk->first_slot, chunk->count);
    }
    chunk_release_memory(store, chunk);
    gp_slots_set_window(store);
}

/* Gives how many were built. The chunk is not in the store yet, so hooks cannot reach it. */
static size_t chunk_construct(gp_store *store, const gp_chunk *chunk) {
    const gp_hooks *hooks = &store->desc.hooks;
    if (hooks->construct == NULL) {
        return chunk->count;
    }
    size_t built = 0;
    store->pending += chunk->count;
    gp_store_unlock(store);
    while (built < chunk->count &&
           hooks->construct(gp_chunk_object(store, chunk, built), hooks->user)) {
        built++;
    }
    gp_store_relock(store);
    store->pending -= chunk->count;
    return built;
}

static void chunk_attach(gp_store *store, gp_chunk *chunk) {
    chunk->previous = store->last;
    *(store->last != NULL ? &store->last->next : &store->first) = chunk;
    store->last = chunk;
    if (store->fresh == NULL) {
        store->fresh = chunk;
    }
    store->capacity += chunk->count;
    store->created += chunk->count;
    chunk->serial = store->created;
    gp_slots_set_window(store);
    if (store->watched && store->desc.hooks.construct == NULL) {
        gp_sanitizer_forbid(chunk->objects, chunk->count * store->stride);
    } else if (store->watched) {
        for (size_t i = 0; i < chunk->count; i++) {
            gp_store_forbid(store, gp_chunk_object(store, chunk, i));
        }
    }
}

/* A store's first chunk is its window, and so needs no map until another comes. A single always
 * does, because a return must find its header. */
static bool chunk_needs_map(const gp_store *store, const gp_chunk *chunk) {
    bool alone = store->first == NULL && store->pending == 0 && store->range == NULL;
    return gp_store_tracks_objects(store) && !chunk->in_range &&
           (!alone || gp_store_may_have_singles(store));
}

static bool chunk_admit(gp_store *store, gp_chunk *chunk, gp_chunk_admit *admit, void *pool) {
    if (chunk_needs_map(store, chunk) && !chunk_map(store, chunk)) {
        return false;
    }
    bool admitted = admit == NULL || admit(pool, chunk);
    if (!admitted) {
        chunk_unmap(store, chunk);
    }
    return admitted;
}

static gp_status chunk_add(gp_store *store, size_t count, bool resident, gp_chunk_admit *admit,
                           void *pool) {
    if (!gp_size_fits(chunk_bytes(store, count))) {
        return GP_ERROR_SIZE;
    }
    gp_chunk *chunk = chunk_allocate(store, count);
    if (chunk == NULL) {
        return GP_ERROR_MEMORY;
    }
    if (resident && store->desc.buffer == NULL) {
        gp_advise(&store->desc.allocator, chunk->objects, count * store->stride, GP_PAGES_HUGE);
        gp_store_touch(chunk->objects, count * store->stride);
    }
    size_t built = chunk_construct(store, chunk);
    if (built < count || !chunk_admit(store, chunk, admit, pool)) {
        chunk_destruct(store, chunk, built);
        chunk_release(store, chunk);
        return GP_ERROR_MEMORY;
    }
    chunk_attach(store, chunk);
    return GP_OK;
}

static size_t chunk_default_growth(const gp_store *store) {
    size_t first = gp_size_max(1, gp_size_min(8, CHUNK_FIRST_BYTES / store->stride));
    size_t doubled = gp_size_min(store->capacity, CHUNK_DOUBLING_BYTES / store->stride);
    size_t count = gp_size_max(gp_size_max(first, doubled), store->capacity / 8);
    return store->desc.hooks.construct != NULL ? gp_size_min(count, CHUNK_MOST_CONSTRUCTED) : count;
}

size_t gp_store_growth(const gp_store *store) {
    const gp_pool_desc *desc = &store->desc;
    if (desc->buffer != NULL) {
        return 0;
    }
    size_t count = desc->growth_step != 0 ? desc->growth_step : chunk_default_growth(store);
    if (desc->max_live != 0) {
        count = gp_size_min(count, desc->max_live - store->capacity - store->pending);
    }
    return count;
}

bool gp_store_grow(gp_store *store, size_t count, gp_chunk_admit *admit, void *pool) {
    if (count == 0) {
        store->refusals++;
        return false;
    }
    if (chunk_add(store, count, false, admit, pool) != GP_OK) {
        return false;
    }
    store->misses++;
    return true;
}

gp_status gp_store_prewarm(gp_store *store, size_t capacity, gp_chunk_admit *admit, void *pool) {
    const gp_pool_desc *desc = &store->desc;
    size_t present = store->capacity + store->pending;
    if (store->closing) {
        return GP_ERROR_BUSY;
    }
    if (capacity <= present) {
        return GP_OK;
    }
    if ((desc->max_live != 0 && capacity > desc->max_live) ||
        (desc->max_idle != 0 && capacity > desc->max_idle) ||
        (desc->buffer != NULL && store->created != 0)) {
        return GP_ERROR_LIMIT;
    }
    return desc->plain_malloc ? GP_OK : chunk_add(store, capacity - present, true, admit, pool);
}

gp_chunk *gp_store_search(const gp_store *store, const void *object, size_t *index) {
    for (gp_chunk *chunk = store->first; chunk != NULL; chunk = chunk->next) {
        uintptr_t offset = (uintptr_t)object - (uintptr_t)chunk->objects;
        if (offset < chunk->used * store->stride) {
            *index = offset / store->stride;
            return offset % store->stride == 0 ? chunk : NULL;
        }
    }
    return NULL;
}

void gp_store_detach(gp_store *store, gp_chunk *chunk, gp_chunk **detached) {
    if (store->fresh == chunk) {
        store->fresh = chunk->next;
        gp_store_find_fresh(store);
    }
    *(chunk->previous != NULL ? &chunk->previous->next : &store->first) = chunk->next;
    *(chunk->next != NULL ? &chunk->next->previous : &store->last) = chunk->previous;
    store->capacity -= chunk->count;
    if (gp_store_tracks_objects(store)) {
        memset(store->marks + chunk->first_slot, GP_PRIVATE_MARK_UNUSED, chunk->count);
    }
    chunk_unmap(store, chunk);
    gp_slots_set_window(store);
    store->layout++;
    store->detaches++;
    store->last_detached = (uintptr_t)chunk;
    store->after_detached = chunk->next;
    chunk->next = *detached;
    *detached = chunk;
}

void gp_store_discard(gp_store *store, gp_chunk *detached) {
    /* All are destructed before any is released, since one destructor may read another object. */
    for (gp_chunk *chunk = detached; chunk != NULL; chunk = chunk->next) {
        chunk_destruct(store, chunk, chunk->count);
    }
    for (gp_chunk *chunk = detached, *next; chunk != NULL; chunk = next) {
        next = chunk->next;
        chunk_release(store, chunk);
    }
}
