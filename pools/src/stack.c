/* The stack pool's gets and returns, beyond the inline ones. */
#include "stack_internal.h"

#include <string.h>

#include "chunk_map.h"

bool gp_stack_resize_slots(gp_stack *pool, size_t capacity) {
    void **slots =
        gp_store_resize(&pool->store, pool->slot_at, pool->slot_capacity * sizeof *slots,
                        gp_size_multiply(capacity, sizeof *slots), pool->count * sizeof *slots);
    if (slots == NULL && capacity != 0) {
        return false;
    }
    pool->slot_at = slots;
    pool->slot_capacity = capacity;
    return true;
}

static bool stack_admit(void *user, gp_chunk *chunk) {
    gp_stack *pool = user;
    gp_store *store = &pool->store;
    size_t needed = store->capacity - pool->singles + chunk->count;
    if (gp_store_tracks_objects(store) && needed >= GP_PRIVATE_MARK_RETURNED) {
        return false;
    }
    if (needed > pool->slot_capacity &&
        !gp_stack_resize_slots(pool, gp_table_capacity(pool->slot_capacity, needed))) {
        return false;
    }
    return !gp_store_tracks_objects(store) || gp_chunk_map_add(&pool->map, store, chunk);
}

static void stack_push_single(gp_stack *pool, gp_chunk *chunk) {
    chunk->link.next_idle = pool->idle_single;
    pool->idle_single = chunk;
    pool->idle_singles++;
}

static gp_chunk *stack_pop_single(gp_stack *pool) {
    gp_chunk *chunk = pool->idle_single;
    pool->idle_single = chunk->link.next_idle;
    pool->idle_singles--;
    return chunk;
}

static bool stack_admit_single(void *user, gp_chunk *chunk) {
    gp_stack *pool = user;
    if (!gp_chunk_map_add(&pool->map, &pool->store, chunk)) {
        return false;
    }
    chunk->single = true;
    chunk->used = 1;
    chunk->marks[0] = GP_PRIVATE_MARK_RETURNED;
    pool->used++;
    pool->singles++;
    stack_push_single(pool, chunk);
    return true;
}

void gp_stack_detach_single(gp_stack *pool, gp_chunk **detached) {
    gp_chunk *chunk = stack_pop_single(pool);
    pool->used--;
    pool->singles--;
    gp_chunk_map_remove(&pool->map, &pool->store, chunk);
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
static void *stack_take_idle(gp_stack *pool) {
    gp_store *store = &pool->store;
    if (pool->count != 0) {
        return pool->slot_at[--pool->count];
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
        chunk->marks[index] = 0;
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
    void *object = stack_take_idle(pool);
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
    void *object = pool->slot_at[--pool->count];
    GP_PRIVATE_PREFETCH(object);
    if (hooks->on_get != NULL) {
        hooks->on_get(object, hooks->user);
    }
    return object;
}

/* Makes an object idle whose use has ended. The chunk is NULL where the pool keeps no marks. */
static gp_status stack_list(gp_stack *pool, void *object, gp_chunk *chunk, size_t index) {
    if (chunk != NULL && chunk->single) {
        stack_push_single(pool, chunk);
    } else if (pool->count < pool->used - pool->singles) {
        if (chunk != NULL) {
            chunk->marks[index] = (uint32_t)pool->count;
        }
        pool->slot_at[pool->count++] = object;
    } else {
        return GP_ERROR_DOUBLE_RETURN; /* more returns than gets; the slots must not overflow */
    }
    if (pool->idle_single != NULL) {
        stack_release_surplus(pool);
    }
    return GP_OK;
}

/* A hook may have changed anything; by a walk, it may even have made the pool a checked one. */
static GP_PRIVATE_NOINLINE gp_status stack_list_after_hooks(gp_stack *pool, void *object) {
    size_t index = 0;
    gp_chunk *chunk = gp_chunk_map_find(&pool->map, object, &index);
    return stack_list(pool, object, chunk, index);
}

static gp_status stack_accept(gp_stack *pool, void *object, gp_chunk *chunk, size_t index,
                              gp_private_end *end) {
    gp_store *store = &pool->store;
    bool fits = (chunk != NULL && chunk->single) || pool->count < pool->used - pool->singles;
    if (!fits || (!store->intercepts && end == NULL)) {
        return stack_list(pool, object, chunk, index);
    }
    gp_store_unlock(store);
    if (end != NULL) {
        end(object);
    }
    gp_store_end_use(store, object);
    gp_store_relock(store);
    return stack_list_after_hooks(pool, object);
}

static gp_status stack_try_return(gp_stack *pool, void *object, gp_private_end *end) {
    if (object == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    if (pool->store.closing) {
        return GP_ERROR_BUSY;
    }
    if (!gp_store_tracks_objects(&pool->store)) {
        return stack_accept(pool, object, NULL, 0, end);
    }
    size_t index = 0;
    gp_chunk *chunk = gp_chunk_map_find(&pool->map, object, &index);
    if (chunk == NULL) {
        return GP_ERROR_FOREIGN;
    }
    uint32_t mark = chunk->marks[index];
    if (!gp_stack_marks_live(pool, object, mark)) {
        return GP_ERROR_DOUBLE_RETURN;
    }
    chunk->marks[index] = GP_PRIVATE_MARK_RETURNED;
    return stack_accept(pool, object, chunk, index, end);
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

/* `mark` is NULL in an unchecked pool. */
static GP_ALWAYS_INLINE gp_status stack_return_hooked(gp_stack *pool, void *object,
                                                      uint32_t *mark) {
    const gp_pool_desc *desc = &pool->store.desc;
    GP_PRIVATE_PREFETCH(object);
    if (GP_PRIVATE_LIKELY(desc->hooks.on_return != NULL)) {
        desc->hooks.on_return(object, desc->hooks.user);
    }
    size_t count = pool->count;
    if (!GP_PRIVATE_LIKELY(count < pool->hooked_ceiling && (mark != NULL || !desc->checked))) {
        return stack_list_after_hooks(pool, object);
    }
    if (mark != NULL) {
        *mark = (uint32_t)count;
    }
    pool->slot_at[count] = object;
    pool->count = count + 1;
    return GP_OK;
}

static GP_PRIVATE_NOINLINE gp_status stack_return_checked_hooked(gp_stack *pool, void *object) {
    uint32_t *mark = gp_private_stack_live_mark(pool, object);
    if (mark == NULL) {
        return stack_return_slowly(pool, object, NULL);
    }
    *mark = GP_PRIVATE_MARK_RETURNED;
    return stack_return_hooked(pool, object, mark);
}

GP_LINE_ALIGNED gp_status gp_private_stack_return(gp_stack *pool, void *object,
                                                  gp_private_end *end) {
    if (GP_PRIVATE_LIKELY(pool->count < pool->hooked_ceiling && object != NULL && end == NULL)) {
        return GP_PRIVATE_LIKELY(!pool->store.desc.checked)
                   ? stack_return_hooked(pool, object, NULL)
                   : stack_return_checked_hooked(pool, object);
    }
    return stack_return_slowly(pool, object, end);
}

size_t gp_stack_take(gp_stack *pool, void **objects, size_t count) {
    if (!stack_ensure_idle(pool)) {
        return 0;
    }
    count = gp_size_min(count, gp_stack_idle(pool));
    size_t returned = gp_size_min(count, pool->count);
    if (returned != 0) {
        pool->count -= returned;
        memcpy(objects, pool->slot_at + pool->count, returned * sizeof *objects);
    }
    for (size_t i = returned; i < count; i++) {
        objects[i] = stack_take_idle(pool);
    }
    stack_note_taken(pool);
    return count;
}

void gp_stack_put(gp_stack *pool, void *const *objects, size_t count) {
    count = gp_size_min(count, gp_stack_live(pool)); /* more only after a double return */
    if (count != 0) {
        memcpy(pool->slot_at + pool->count, objects, count * sizeof *objects);
        pool->count += count;
    }
}

size_t gp_stack_get_many(gp_stack *pool, void **objects, size_t count) {
    bool plain =
        pool->floor == 0 && pool->store.desc.max_idle == 0 && !pool->store.desc.plain_malloc;
    size_t got = 0;
    while (got < count) {
        size_t more = plain ? gp_stack_take(pool, objects + got, count - got)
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
        void **top = pool->slot_at + pool->count;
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
    size_t slot_capacity = pool->slot_capacity;
    gp_status status = gp_store_prewarm(&pool->store, capacity, stack_admit, pool);
    if (pool->slot_capacity > slot_capacity) {
        gp_store_touch(pool->slot_at + pool->count,
                       (pool->slot_capacity - pool->count) * sizeof *pool->slot_at);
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
        gp_chunk_map_init(&pool->map, &pool->store);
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
