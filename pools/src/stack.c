/* The stack pool's gets and returns, beyond the inline ones.
 *
 * Idle objects are listed in an array of their own, so that a get does not wait for the previous
 * object's memory, as it would in a linked free list. */
#include "stack_internal.h"

#include <string.h>

#include "chunk_map.h"

static size_t stack_slots_bytes(const gp_stack *pool, size_t count) {
    bool tracked = gp_store_tracks_objects(&pool->store);
    return tracked ? gp_size_multiply(count, sizeof *pool->idle_slots) : 0;
}

bool gp_stack_resize_idle(gp_stack *pool, size_t capacity) {
    gp_store *store = &pool->store;
    size_t slots_bytes = stack_slots_bytes(pool, capacity);
    uint32_t *slots = gp_store_resize(store, NULL, 0, slots_bytes, 0);
    if (slots == NULL && slots_bytes != 0) {
        return false;
    }
    void **idle =
        gp_store_resize(store, pool->idle, pool->idle_capacity * sizeof *idle,
                        gp_size_multiply(capacity, sizeof *idle), pool->count * sizeof *idle);
    if (idle == NULL && capacity != 0) {
        gp_store_resize(store, slots, slots_bytes, 0, 0);
        return false;
    }
    if (slots != NULL && pool->count != 0) {
        memcpy(slots, pool->idle_slots, pool->count * sizeof *slots);
    }
    gp_store_resize(store, pool->idle_slots, stack_slots_bytes(pool, pool->idle_capacity), 0, 0);
    pool->idle = idle;
    pool->idle_slots = slots;
    pool->idle_capacity = capacity;
    return true;
}

static bool stack_admit(void *user, gp_chunk *chunk) {
    gp_stack *pool = user;
    size_t needed = pool->store.capacity - pool->singles + chunk->count;
    return needed <= pool->idle_capacity ||
           gp_stack_resize_idle(pool, gp_table_capacity(pool->idle_capacity, needed));
}

static void stack_push_single(gp_stack *pool, gp_chunk *chunk) {
    pool->store.marks[chunk->first_slot] = GP_PRIVATE_MARK_IDLE;
    chunk->scratch.next_idle = pool->idle_single;
    pool->idle_single = chunk;
    pool->idle_singles++;
}

static gp_chunk *stack_pop_single(gp_stack *pool) {
    gp_chunk *chunk = pool->idle_single;
    pool->idle_single = chunk->scratch.next_idle;
    pool->idle_singles--;
    return chunk;
}

static bool stack_admit_single(void *user, gp_chunk *chunk) {
    gp_stack *pool = user;
    chunk->single = true;
    chunk->used = 1;
    pool->used++;
    pool->singles++;
    stack_push_single(pool, chunk);
    return true;
}

void gp_stack_detach_single(gp_stack *pool, gp_chunk **detached) {
    gp_chunk *chunk = stack_pop_single(pool);
    pool->used--;
    pool->singles--;
    gp_store_detach(&pool->store, chunk, detached);
}

/* Chunks hold at most max_idle objects in all. So whenever more than that are idle, one of them
 * is a single, which can be released by itself. */
static bool stack_grow(gp_stack *pool) {
    gp_store *store = &pool->store;
    size_t count = gp_store_growth(store);
    size_t room = store->desc.plain_malloc ? 0 : SIZE_MAX;
    if (room != 0 && store->desc.max_idle != 0) {
        size_t chunked = store->capacity - pool->singles + store->pending;
        room = store->desc.max_idle - gp_size_min(chunked, store->desc.max_idle);
    }
    bool grown = room != 0 ? gp_store_grow(store, gp_size_min(count, room), stack_admit, pool)
                           : gp_store_grow(store, gp_size_min(count, 1), stack_admit_single, pool);
    gp_store_find_fresh(store);
    return grown;
}

/* Takes one idle object, of which there must be one. Returned objects go before new ones, which
 * is what keeps `used` from passing the peak. */
static void *stack_take_idle(gp_stack *pool, unsigned char mark) {
    gp_store *store = &pool->store;
    if (pool->count != 0) {
        pool->count--;
        return gp_store_tracks_objects(store) ? gp_private_stack_unlist(pool, pool->count, mark)
                                              : pool->idle[pool->count];
    }
    gp_chunk *chunk = store->fresh;
    size_t index = 0;
    if (pool->idle_single != NULL) {
        chunk = stack_pop_single(pool);
    } else {
        index = gp_store_take_fresh(store);
        pool->used++;
    }
    if (gp_store_tracks_objects(store)) {
        store->marks[chunk->first_slot + index] = mark;
    }
    return gp_chunk_object(store, chunk, index);
}

static bool stack_ensure_idle(gp_stack *pool) {
    return !pool->store.closing && (gp_stack_idle(pool) != 0 || stack_grow(pool));
}

static void stack_note_taken(gp_stack *pool) {
    pool->store.peak_live = gp_size_max(pool->store.peak_live, gp_stack_live(pool));
    gp_stack_set_bounds(pool);
}

/* Due after a return, and after a get whose construct hook may have returned objects. */
static void stack_release_surplus(gp_stack *pool) {
    const gp_pool_desc *desc = &pool->store.desc;
    size_t most_idle = desc->plain_malloc ? 0 : desc->max_idle;
    gp_chunk *detached = NULL;
    while (pool->idle_single != NULL && gp_stack_idle(pool) > most_idle) {
        gp_stack_detach_single(pool, &detached);
    }
    gp_stack_set_bounds(pool);
    gp_store_discard(&pool->store, detached);
}

static GP_PRIVATE_NOINLINE void *stack_get_slowly(gp_stack *pool) {
    if (!stack_ensure_idle(pool)) {
        return NULL;
    }
    void *object = stack_take_idle(pool, GP_PRIVATE_MARK_LIVE);
    stack_note_taken(pool);
    if (pool->idle_single != NULL) {
        stack_release_surplus(pool);
    }
    if (pool->store.intercepts) {
        gp_store_unlock(&pool->store);
        gp_store_begin_use(&pool->store, object);
        gp_store_relock(&pool->store);
    }
    return object;
}

GP_LINE_ALIGNED void *gp_private_stack_get(gp_stack *pool) {
    if (pool->count <= pool->hooked_floor) {
        return stack_get_slowly(pool);
    }
    const gp_hooks *hooks = &pool->store.desc.hooks;
    size_t count = --pool->count;
    void *object = pool->idle[count];
    GP_PRIVATE_PREFETCH(object);
    if (pool->idle_slots != NULL) {
        pool->store.marks[pool->idle_slots[count]] = GP_PRIVATE_MARK_LIVE;
    }
    if (hooks->on_get != NULL) {
        hooks->on_get(object, hooks->user);
    }
    return object;
}

/* Makes an object idle whose use has ended. A hook may have changed anything; by a walk, it may
 * even have made the pool a checked one. */
static GP_PRIVATE_NOINLINE gp_status stack_list(gp_stack *pool, void *object) {
    size_t index = 0;
    gp_chunk *chunk = pool->singles != 0 ? gp_chunk_map_find(&pool->store, object, &index) : NULL;
    size_t slot = gp_private_stack_slot(pool, object);
    if (chunk != NULL && chunk->single) {
        stack_push_single(pool, chunk);
    } else if (pool->count >= pool->used - pool->singles) {
        return GP_ERROR_DOUBLE_RETURN; /* more returns than gets; the list must not overflow */
    } else if (slot != GP_PRIVATE_NO_SLOT) {
        pool->count = gp_private_stack_list(pool, object, slot);
    } else if (gp_store_tracks_objects(&pool->store)) {
        return GP_ERROR_FOREIGN;
    } else {
        pool->idle[pool->count++] = object;
    }
    if (pool->idle_single != NULL) {
        stack_release_surplus(pool);
    }
    return GP_OK;
}

/* Checks a return as far as the pool can, and holds the object if it has a mark. */
static gp_status stack_hold(gp_stack *pool, const void *object) {
    gp_store *store = &pool->store;
    if (!gp_store_tracks_objects(store)) {
        return pool->count < pool->used ? GP_OK : GP_ERROR_DOUBLE_RETURN;
    }
    size_t slot = gp_private_stack_slot(pool, object);
    if (slot == GP_PRIVATE_NO_SLOT || store->marks[slot] < GP_PRIVATE_MARK_IDLE) {
        return GP_ERROR_FOREIGN;
    }
    if (store->marks[slot] != GP_PRIVATE_MARK_LIVE) {
        return GP_ERROR_DOUBLE_RETURN;
    }
    store->marks[slot] = GP_PRIVATE_MARK_HELD;
    return GP_OK;
}

static gp_status stack_try_return(gp_stack *pool, void *object, gp_private_end *end) {
    gp_store *store = &pool->store;
    if (object == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    gp_status status = store->closing ? GP_ERROR_BUSY : stack_hold(pool, object);
    if (status != GP_OK) {
        return status;
    }
    if (store->intercepts || end != NULL) {
        gp_store_unlock(store);
        if (end != NULL) {
            end(object);
        }
        gp_store_end_use(store, object);
        gp_store_relock(store);
    }
    return stack_list(pool, object);
}

static GP_PRIVATE_NOINLINE gp_status stack_return_slowly(gp_stack *pool, void *object,
                                                         gp_private_end *end) {
    gp_status status = stack_try_return(pool, object, end);
    if (status != GP_OK) {
        gp_store_unlock(&pool->store);
        gp_store_report_misuse(&pool->store, (gp_misuse){.status = status, .object = object});
        gp_store_relock(&pool->store);
    }
    return status;
}

static GP_ALWAYS_INLINE void stack_run_return_hook(const gp_stack *pool, void *object) {
    const gp_hooks *hooks = &pool->store.desc.hooks;
    GP_PRIVATE_PREFETCH(object);
    if (GP_PRIVATE_LIKELY(hooks->on_return != NULL)) {
        hooks->on_return(object, hooks->user);
    }
}

static GP_PRIVATE_NOINLINE gp_status stack_return_checked_hooked(gp_stack *pool, void *object) {
    size_t slot = gp_private_stack_slot(pool, object);
    if (slot == GP_PRIVATE_NO_SLOT || pool->store.marks[slot] != GP_PRIVATE_MARK_LIVE) {
        return stack_return_slowly(pool, object, NULL);
    }
    pool->store.marks[slot] = GP_PRIVATE_MARK_HELD;
    stack_run_return_hook(pool, object);
    if (!GP_PRIVATE_LIKELY(pool->count < pool->hooked_ceiling)) {
        return stack_list(pool, object);
    }
    pool->count = gp_private_stack_list(pool, object, slot);
    return GP_OK;
}

GP_LINE_ALIGNED gp_status gp_private_stack_return(gp_stack *pool, void *object,
                                                  gp_private_end *end) {
    if (!GP_PRIVATE_LIKELY(pool->count < pool->hooked_ceiling && object != NULL && end == NULL)) {
        return stack_return_slowly(pool, object, end);
    }
    if (!GP_PRIVATE_LIKELY(pool->idle_slots == NULL)) {
        return stack_return_checked_hooked(pool, object);
    }
    stack_run_return_hook(pool, object);
    size_t count = pool->count;
    if (!GP_PRIVATE_LIKELY(count < pool->hooked_ceiling && pool->idle_slots == NULL)) {
        return stack_list(pool, object);
    }
    pool->idle[count] = object;
    pool->count = count + 1;
    return GP_OK;
}

size_t gp_stack_take(gp_stack *pool, void **objects, size_t count, unsigned char mark) {
    if (!stack_ensure_idle(pool)) {
        return 0;
    }
    count = gp_size_min(count, gp_stack_idle(pool));
    size_t returned = gp_size_min(count, pool->count);
    if (returned != 0) {
        pool->count -= returned;
        memcpy(objects, pool->idle + pool->count, returned * sizeof *objects);
    }
    for (size_t i = 0; pool->idle_slots != NULL && mark != GP_PRIVATE_MARK_IDLE && i < returned;
         i++) {
        pool->store.marks[pool->idle_slots[pool->count + i]] = mark;
    }
    for (size_t i = returned; i < count; i++) {
        objects[i] = stack_take_idle(pool, mark);
    }
    stack_note_taken(pool);
    return count;
}

void gp_stack_put(gp_stack *pool, void *const *objects, size_t count) {
    count = gp_size_min(count, gp_stack_live(pool)); /* more only after a double return */
    if (pool->idle_slots == NULL && count != 0) {
        memcpy(pool->idle + pool->count, objects, count * sizeof *objects);
        pool->count += count;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        size_t slot = gp_private_stack_slot(pool, objects[i]);
        if (slot != GP_PRIVATE_NO_SLOT) {
            pool->idle[pool->count] = objects[i];
            pool->idle_slots[pool->count++] = (uint32_t)slot;
            /* Atomic, since a wrong return on another thread may be reading it. */
            gp_atomic_store_8(&pool->store.marks[slot], GP_PRIVATE_MARK_IDLE);
        }
    }
}

size_t gp_stack_get_many(gp_stack *pool, void **objects, size_t count) {
    bool plain =
        (pool->floor == 0 || pool->checked_floor == 0) && !gp_store_may_have_singles(&pool->store);
    size_t got = 0;
    while (got < count) {
        size_t more = plain ? gp_stack_take(pool, objects + got, count - got, GP_PRIVATE_MARK_LIVE)
                            : (size_t)((objects[got] = gp_stack_get(pool)) != NULL);
        if (more == 0) {
            break;
        }
        got += more;
    }
    return got;
}

gp_status gp_stack_return_many(gp_stack *pool, void *const *objects, size_t count) {
    size_t done = 0;
    if (pool->count < pool->ceiling && count <= pool->ceiling - pool->count) {
        void **top = pool->idle + pool->count;
        for (; done < count && objects[done] != NULL; done++) {
            GP_PRIVATE_PREFETCH(objects[done]);
            top[done] = objects[done];
        }
        pool->count += done;
    }
    gp_status first = GP_OK;
    for (; done < count; done++) {
        gp_status status = gp_stack_return(pool, objects[done]);
        first = first != GP_OK ? first : status;
    }
    return first;
}

gp_status gp_stack_prewarm(gp_stack *pool, size_t capacity) {
    size_t idle_capacity = pool->idle_capacity;
    gp_status status = gp_store_prewarm(&pool->store, capacity, stack_admit, pool);
    if (pool->idle_capacity > idle_capacity) {
        size_t room = pool->idle_capacity - pool->count;
        gp_store_touch(pool->idle + pool->count, room * sizeof *pool->idle);
        if (pool->idle_slots != NULL) {
            gp_store_touch(pool->idle_slots + pool->count, room * sizeof *pool->idle_slots);
        }
    }
    return status;
}

gp_status gp_stack_init(gp_stack *pool, const gp_pool_desc *desc) {
    if (pool == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *pool = (gp_stack){0};
    gp_status status = gp_store_init(&pool->store, desc);
    if (status == GP_OK) {
        gp_stack_set_bounds(pool);
        status = gp_stack_prewarm(pool, pool->store.desc.capacity);
    }
    if (status != GP_OK) {
        gp_stack_destroy(pool);
    }
    return status;
}

gp_status gp_stack_set_hooks(gp_stack *pool, const gp_hooks *hooks) {
    gp_status status = gp_store_set_hooks(&pool->store, hooks);
    gp_stack_set_bounds(pool);
    return status;
}

gp_stats gp_stack_stats(const gp_stack *pool) {
    return gp_store_stats(&pool->store, gp_stack_live(pool));
}

static gp_stats stack_ref_stats(void *pool) {
    return gp_stack_stats(pool);
}

static gp_status stack_ref_prewarm(void *pool, size_t capacity) {
    return gp_stack_prewarm(pool, capacity);
}

gp_status gp_stack_observe(void *stack, const gp_observer *observer) {
    gp_stack *pool = stack;
    gp_status status = gp_store_observe(&pool->store, observer);
    gp_stack_set_bounds(pool);
    return status;
}

gp_pool_ref gp_stack_ref(gp_stack *pool) {
    return (gp_pool_ref){pool,
                         stack_ref_stats,
                         pool->store.desc.buffer == NULL ? stack_ref_prewarm : NULL,
                         gp_stack_observe,
                         pool->store.desc.object_size,
                         GP_POOL_STABLE};
}
