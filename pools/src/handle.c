/* A chunk's objects take consecutive slots, from the start of a page of slots. That keeps the way
 * from a slot to its object at half a byte for each, whatever the sizes of the chunks. */
#include <gamepool/handle.h>

#include "store.h"

#define HANDLE_PAGE_SLOTS ((size_t)GP_PRIVATE_PAGE_SLOTS)
#define HANDLE_MOST_PAGES ((size_t)UINT32_MAX / HANDLE_PAGE_SLOTS)
#define HANDLE_OUT_OF_USE 0u
#define HANDLE_FIRST_IDLE 2u

static size_t handle_pages_for(size_t slots) {
    return (slots + HANDLE_PAGE_SLOTS - 1) / HANDLE_PAGE_SLOTS;
}

static size_t handle_live(const gp_handle_pool *pool) {
    return pool->used - pool->count;
}

static void handle_set_bounds(gp_handle_pool *pool) {
    bool plain = !pool->store.intercepts && !pool->store.closing;
    pool->floor = plain ? 0 : SIZE_MAX;
    pool->inline_slots = plain ? pool->slot_count : 0;
}

static bool handle_resize_idle(gp_handle_pool *pool, size_t capacity) {
    uint32_t *idle =
        gp_store_resize(&pool->store, pool->idle, pool->idle_capacity * sizeof *idle,
                        gp_size_multiply(capacity, sizeof *idle), pool->count * sizeof *idle);
    if (idle == NULL && capacity != 0) {
        return false;
    }
    pool->idle = idle;
    pool->idle_capacity = capacity;
    return true;
}

/* One block holds the pages, the generations, and for each page whether a chunk has it. */
static size_t handle_table_bytes(size_t page_count) {
    return gp_size_multiply(page_count, sizeof(uintptr_t) + HANDLE_PAGE_SLOTS * sizeof(uint32_t) +
                                            sizeof(bool));
}

static bool *handle_taken(const gp_handle_pool *pool) {
    return (bool *)(void *)(pool->generations + pool->slot_count);
}

static bool handle_grow_table(gp_handle_pool *pool, size_t page_count) {
    size_t old_count = pool->slot_count / HANDLE_PAGE_SLOTS;
    uintptr_t *pages = gp_store_resize(&pool->store, NULL, 0, handle_table_bytes(page_count), 0);
    if (pages == NULL) {
        return false;
    }
    uint32_t *generations = (uint32_t *)(void *)(pages + page_count);
    bool *taken = (bool *)(void *)(generations + page_count * HANDLE_PAGE_SLOTS);
    for (size_t page = 0; page < page_count; page++) {
        pages[page] = page < old_count ? pool->pages[page] : 0;
        taken[page] = page < old_count && handle_taken(pool)[page];
    }
    for (size_t slot = 0; slot < pool->slot_count; slot++) {
        generations[slot] = pool->generations[slot];
    }
    for (size_t slot = pool->slot_count; slot < page_count * HANDLE_PAGE_SLOTS; slot++) {
        generations[slot] = pool->generations_spent + HANDLE_FIRST_IDLE;
    }
    gp_store_resize(&pool->store, pool->pages, handle_table_bytes(old_count), 0, 0);
    pool->pages = pages;
    pool->generations = generations;
    pool->slot_count = page_count * HANDLE_PAGE_SLOTS;
    handle_set_bounds(pool);
    return true;
}

/* The first run of vacant pages that is long enough. It may reach beyond the table. */
static size_t handle_find_pages(const gp_handle_pool *pool, size_t wanted) {
    size_t first = pool->first_vacant_page;
    size_t page_count = pool->slot_count / HANDLE_PAGE_SLOTS;
    for (size_t page = first; page < page_count && page - first < wanted; page++) {
        first = handle_taken(pool)[page] ? page + 1 : first;
    }
    return first;
}

static bool handle_admit(void *user, gp_chunk *chunk) {
    gp_handle_pool *pool = user;
    size_t wanted = handle_pages_for(chunk->count);
    size_t first = handle_find_pages(pool, wanted);
    size_t page_count = pool->slot_count / HANDLE_PAGE_SLOTS;
    size_t objects = pool->store.capacity + chunk->count;
    if (first + wanted > HANDLE_MOST_PAGES) {
        return false;
    }
    if (objects > pool->idle_capacity &&
        !handle_resize_idle(pool, gp_table_capacity(pool->idle_capacity, objects))) {
        return false;
    }
    size_t grown = gp_size_min(gp_table_capacity(page_count, first + wanted), HANDLE_MOST_PAGES);
    if (first + wanted > page_count && !handle_grow_table(pool, grown)) {
        return false;
    }
    for (size_t i = 0; i < wanted; i++) {
        pool->pages[first + i] =
            (uintptr_t)chunk->objects - first * HANDLE_PAGE_SLOTS * pool->store.stride;
        handle_taken(pool)[first + i] = true;
    }
    chunk->first_slot = first * HANDLE_PAGE_SLOTS;
    pool->first_vacant_page = handle_find_pages(pool, 1);
    return true;
}

gp_handle gp_private_handle_get(gp_handle_pool *pool) {
    gp_store *store = &pool->store;
    if (store->closing || (pool->count == 0 && store->fresh == NULL &&
                           !gp_store_grow(store, gp_store_growth(store), handle_admit, pool))) {
        return (gp_handle){0, 0};
    }
    uint32_t index;
    if (pool->count != 0) {
        index = pool->idle[--pool->count];
    } else {
        size_t first_slot = store->fresh->first_slot;
        index = (uint32_t)(first_slot + gp_store_take_fresh(store));
        pool->used++;
        store->peak_live = gp_size_max(store->peak_live, pool->used);
    }
    gp_handle handle = {index, ++pool->generations[index]};
    if (store->intercepts) {
        gp_store_begin_use(store, gp_private_handle_object(pool, index));
    }
    return handle;
}

gp_status gp_private_handle_return(gp_handle_pool *pool, size_t index, uint32_t generation,
                                   gp_private_end *end) {
    gp_handle handle = {(uint32_t)index, generation};
    if (pool->store.closing) {
        return GP_ERROR_BUSY;
    }
    void *object = gp_handle_pool_resolve(pool, handle);
    if (object == NULL) {
        return gp_store_report_misuse(&pool->store, (gp_misuse){GP_ERROR_STALE, NULL, handle});
    }
    /* During the hook the handle is stale already, but the slot cannot be trimmed yet. */
    pool->generations[handle.index] = HANDLE_OUT_OF_USE;
    if (end != NULL) {
        end(object);
    }
    gp_store_end_use(&pool->store, object);
    if (handle.generation == UINT32_MAX) {
        pool->used--;
        pool->store.capacity--;
    } else {
        pool->generations[handle.index] = handle.generation + 1;
        pool->idle[pool->count++] = handle.index;
    }
    return GP_OK;
}

void gp_private_handle_succeed(gp_handle_pool *heir, const gp_handle_pool *old) {
    uint32_t spent = old->generations_spent;
    for (size_t slot = 0; slot < old->slot_count; slot++) {
        spent = old->generations[slot] > spent ? old->generations[slot] : spent;
    }
    if (spent > UINT32_MAX / 2) {
        return;
    }
    spent += spent % 2;
    heir->generations_spent = spent > heir->generations_spent ? spent : heir->generations_spent;
    for (size_t slot = 0; slot < heir->slot_count; slot++) {
        uint32_t generation = heir->generations[slot];
        if (generation != HANDLE_OUT_OF_USE && generation % 2 == 0 && generation < spent) {
            heir->generations[slot] = spent;
        }
    }
}

size_t gp_handle_pool_get_many(gp_handle_pool *pool, gp_handle *handles, void **objects,
                               size_t count) {
    for (size_t got = 0; got < count; got++) {
        void *object = gp_handle_pool_get(pool, &handles[got]);
        if (object == NULL) {
            return got;
        }
        if (objects != NULL) {
            objects[got] = object;
        }
    }
    return count;
}

gp_status gp_handle_pool_return_many(gp_handle_pool *pool, const gp_handle *handles, size_t count) {
    gp_status first = GP_OK;
    for (size_t i = 0; i < count; i++) {
        gp_status status = gp_handle_pool_return(pool, handles[i]);
        first = first != GP_OK ? first : status;
    }
    return first;
}

gp_status gp_handle_pool_return_all(gp_handle_pool *pool) {
    if (pool->store.closing) {
        return GP_ERROR_BUSY;
    }
    /* Last to first, so that the next gets go through memory in order. */
    for (size_t index = pool->slot_count; index-- > 0;) {
        if (pool->generations[index] % 2 != 0) {
            gp_handle_pool_return(pool, (gp_handle){(uint32_t)index, pool->generations[index]});
        }
    }
    return GP_OK;
}

gp_handle gp_handle_pool_handle_of(const gp_handle_pool *pool, const void *object) {
    size_t index = 0;
    const gp_chunk *chunk = gp_store_search(&pool->store, object, &index);
    if (chunk == NULL) {
        return (gp_handle){0, 0};
    }
    index += chunk->first_slot;
    uint32_t generation = pool->generations[index];
    return generation % 2 != 0 ? (gp_handle){(uint32_t)index, generation} : (gp_handle){0, 0};
}

bool gp_handle_pool_owns(const gp_handle_pool *pool, const void *object) {
    return !gp_handle_is_null(gp_handle_pool_handle_of(pool, object));
}

gp_status gp_handle_pool_set_hooks(gp_handle_pool *pool, const gp_hooks *hooks) {
    gp_status status = gp_store_set_hooks(&pool->store, hooks);
    handle_set_bounds(pool);
    return status;
}

gp_status gp_handle_pool_prewarm(gp_handle_pool *pool, size_t capacity) {
    if (capacity > HANDLE_MOST_PAGES * HANDLE_PAGE_SLOTS) {
        return GP_ERROR_SIZE;
    }
    size_t idle_capacity = pool->idle_capacity;
    gp_status status = gp_store_prewarm(&pool->store, capacity, handle_admit, pool);
    if (pool->idle_capacity > idle_capacity) {
        gp_store_touch(pool->idle + pool->count,
                       (pool->idle_capacity - pool->count) * sizeof *pool->idle);
    }
    return status;
}

/* A retired slot pins its chunk, so that no later chunk is given that slot. */
static bool handle_chunk_is_idle(const gp_handle_pool *pool, const gp_chunk *chunk) {
    for (size_t i = 0; i < chunk->used; i++) {
        uint32_t generation = pool->generations[chunk->first_slot + i];
        if (generation % 2 != 0 || generation == HANDLE_OUT_OF_USE) {
            return false;
        }
    }
    return true;
}

static void handle_vacate_pages(gp_handle_pool *pool, const gp_chunk *chunk) {
    size_t first = chunk->first_slot / HANDLE_PAGE_SLOTS;
    for (size_t i = 0; i < handle_pages_for(chunk->count); i++) {
        handle_taken(pool)[first + i] = false;
    }
    pool->first_vacant_page = gp_size_min(pool->first_vacant_page, first);
    pool->used -= chunk->used;
}

size_t gp_handle_pool_trim(gp_handle_pool *pool, size_t keep_idle) {
    gp_store *store = &pool->store;
    if (store->closing || store->desc.buffer != NULL) {
        return 0;
    }
    size_t idle = store->capacity - handle_live(pool);
    size_t released = 0;
    gp_chunk *detached = NULL;
    for (gp_chunk *chunk = store->last, *previous; chunk != NULL; chunk = previous) {
        previous = chunk->previous;
        if (gp_size_add(released + chunk->count, keep_idle) <= idle &&
            handle_chunk_is_idle(pool, chunk)) {
            released += chunk->count;
            handle_vacate_pages(pool, chunk);
            gp_store_detach(store, chunk, &detached);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < pool->count; i++) {
        if (handle_taken(pool)[pool->idle[i] / HANDLE_PAGE_SLOTS]) {
            pool->idle[kept++] = pool->idle[i];
        }
    }
    pool->count = kept;
    gp_store_discard(store, detached);
    if (store->capacity < pool->idle_capacity) {
        (void)handle_resize_idle(pool, store->capacity); /* the larger table will do otherwise */
    }
    return released;
}

gp_status gp_handle_pool_init(gp_handle_pool *pool, const gp_pool_desc *desc) {
    if (pool == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *pool = (gp_handle_pool){0};
    gp_status status = gp_store_init_untracked(&pool->store, desc);
    if (status == GP_OK) {
        handle_set_bounds(pool);
        status = gp_handle_pool_prewarm(pool, pool->store.desc.capacity);
    }
    if (status != GP_OK) {
        gp_handle_pool_destroy(pool);
    }
    return status;
}

size_t gp_handle_pool_destroy(gp_handle_pool *pool) {
    if (pool == NULL) {
        return 0;
    }
    gp_store *store = &pool->store;
    size_t leaks = handle_live(pool);
    store->closing = true;
    handle_set_bounds(pool);
    gp_handle handle = {0, 0};
    for (void *object; leaks != 0 && (object = gp_handle_pool_next(pool, &handle)) != NULL;) {
        gp_store_report_leak(store, object);
    }
    gp_store_resize(store, pool->pages, handle_table_bytes(pool->slot_count / HANDLE_PAGE_SLOTS), 0,
                    0);
    pool->slot_count = 0;
    (void)handle_resize_idle(pool, 0);
    gp_store_destroy(store);
    *pool = (gp_handle_pool){.store.closing = true};
    return leaks;
}

gp_stats gp_handle_pool_stats(const gp_handle_pool *pool) {
    return gp_store_stats(&pool->store, handle_live(pool));
}

static gp_stats handle_ref_stats(void *pool) {
    return gp_handle_pool_stats(pool);
}

static gp_status handle_ref_prewarm(void *pool, size_t capacity) {
    return gp_handle_pool_prewarm(pool, capacity);
}

static gp_status handle_ref_observe(void *user, const gp_observer *observer) {
    gp_handle_pool *pool = user;
    gp_status status = gp_store_observe(&pool->store, observer);
    handle_set_bounds(pool);
    return status;
}

gp_pool_ref gp_handle_pool_ref(gp_handle_pool *pool) {
    return (gp_pool_ref){pool,
                         handle_ref_stats,
                         pool->store.desc.buffer == NULL ? handle_ref_prewarm : NULL,
                         handle_ref_observe,
                         pool->store.desc.object_size,
                         GP_POOL_ANY};
}
