/* The handle pool: objects at stable addresses, named by handles that go stale when the object is
 * returned. For one thread at a time.
 *
 * A slot serves about two thousand million uses and is then retired, so an old handle never comes
 * back to life. A handle does not record its pool: give it only to the pool that it came from. */
#ifndef GAMEPOOL_HANDLE_H
#define GAMEPOOL_HANDLE_H

#include <gamepool/pool_desc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The fields are private. The struct may be moved between calls, but not copied. */
typedef struct gp_handle_pool {
    uint32_t *idle; /* indices of returned slots, the latest last */
    size_t count;
    size_t floor;          /* a get is inline while count is above this */
    size_t inline_slots;   /* a return is inline for an index below this */
    uint32_t *generations; /* per slot: odd while live, even while idle, 0 when out of use */
    /* Per GP_PRIVATE_PAGE_SLOTS slots: where slot 0 would lie, if all slots lay as these do. */
    uintptr_t *pages;
    size_t slot_count;
    size_t used; /* slots that have been handed out at some time and are still in service */
    size_t idle_capacity, first_vacant_page;
    uint32_t generations_spent; /* even; new slots start above it */
    gp_private_store store;
} gp_handle_pool;

/* As gp_stack_init. Every return is checked, whatever desc->checked says. max_idle and
 * plain_malloc give GP_ERROR_ARGUMENT. */
GP_API gp_status gp_handle_pool_init(gp_handle_pool *pool, const gp_pool_desc *desc);

/* Releases all objects, live ones too. Gives the number that were never returned. */
GP_API size_t gp_handle_pool_destroy(gp_handle_pool *pool);

/* As gp_stack_get, and sets *handle to the object's handle, or to null with a NULL result. */
static inline void *gp_handle_pool_get(gp_handle_pool *pool, gp_handle *handle);

/* The object, which stays where it is until returned; NULL for a null or stale handle. O(1). */
static inline void *gp_handle_pool_resolve(const gp_handle_pool *pool, gp_handle handle);

/* O(1). GP_ERROR_STALE for a null or stale handle. Never allocates. */
static inline gp_status gp_handle_pool_return(gp_handle_pool *pool, gp_handle handle);

/* Steps *handle to the next live object and gives it, or NULL after the last. Start from a null
 * handle. Any object may be returned on the way; one that is got on the way may or may not be
 * visited. A whole walk reads four bytes for each slot, live or not. */
static inline void *gp_handle_pool_next(const gp_handle_pool *pool, gp_handle *handle);

/* As gp_stack_get_many and gp_stack_return_many. `objects` may be NULL. */
GP_API size_t gp_handle_pool_get_many(gp_handle_pool *pool, gp_handle *handles, void **objects,
                                      size_t count);
GP_API gp_status gp_handle_pool_return_many(gp_handle_pool *pool, const gp_handle *handles,
                                            size_t count);

/* Returns every live object, in O(slots), so that all handles go stale. Never allocates. An
 * on_return hook may return other objects, and what it gets may stay live. */
GP_API gp_status gp_handle_pool_return_all(gp_handle_pool *pool);

/* The handle of the live object at an address, or null; and whether there is one. Any address may
 * be asked about. O(chunks). */
GP_API gp_handle gp_handle_pool_handle_of(const gp_handle_pool *pool, const void *object);
GP_API bool gp_handle_pool_owns(const gp_handle_pool *pool, const void *object);

/* As gp_stack_set_hooks. */
GP_API gp_status gp_handle_pool_set_hooks(gp_handle_pool *pool, const gp_hooks *hooks);

/* As gp_stack_prewarm. */
GP_API gp_status gp_handle_pool_prewarm(gp_handle_pool *pool, size_t capacity);

/* As gp_stack_trim, in O(slots). The generations are kept, so that old handles stay stale. That
 * leaves 4.5 bytes for each slot. A chunk with a retired slot is never released. */
GP_API size_t gp_handle_pool_trim(gp_handle_pool *pool, size_t keep_idle);

/* O(1) and exact. A retired slot is neither live nor idle. */
GP_API gp_stats gp_handle_pool_stats(const gp_handle_pool *pool);

GP_API gp_pool_ref gp_handle_pool_ref(gp_handle_pool *pool);

/* Private: growth, hooks and retirement. */
GP_API gp_handle gp_private_handle_get(gp_handle_pool *pool);
GP_API gp_status gp_private_handle_return(gp_handle_pool *pool, size_t index, uint32_t generation,
                                          gp_private_end *end);

/* Private, for gamepool.hpp: from now on the heir's idle and new slots give only generations above
 * those that the old pool gave. The count starts again once half of all generations are spent. */
GP_API void gp_private_handle_succeed(gp_handle_pool *heir, const gp_handle_pool *old);

#define GP_PRIVATE_PAGE_SLOTS 16u

static inline void *gp_private_handle_object(const gp_handle_pool *pool, size_t index) {
    return (void *)(pool->pages[index / GP_PRIVATE_PAGE_SLOTS] + index * pool->store.stride);
}

/* Shaped like gp_stack_get, for the same reasons. */
static inline void *gp_handle_pool_get(gp_handle_pool *pool, gp_handle *handle) {
    size_t count = pool->count;
    void *object;
    if (GP_PRIVATE_LIKELY(count > pool->floor)) {
        uint32_t index = pool->idle[--count];
        handle->index = index;
        handle->generation = ++pool->generations[index];
        object = gp_private_handle_object(pool, index);
        GP_PRIVATE_ASSUME(object != NULL);
        GP_PRIVATE_PREFETCH(object);
    } else {
        gp_handle got = gp_private_handle_get(pool);
        *handle = got;
        object = got.generation != 0 ? gp_private_handle_object(pool, got.index) : NULL;
        count = gp_private_reload(&pool->count);
    }
    pool->count = count;
    return object;
}

static inline void *gp_handle_pool_resolve(const gp_handle_pool *pool, gp_handle handle) {
    if (GP_PRIVATE_LIKELY(handle.index < pool->slot_count && handle.generation % 2 != 0 &&
                          pool->generations[handle.index] == handle.generation)) {
        return gp_private_handle_object(pool, handle.index);
    }
    return NULL;
}

/* Whether the handle is live, and its return has no hook to run and no slot to retire. */
static inline bool gp_private_handle_accepts(const gp_handle_pool *pool, gp_handle handle) {
    uint32_t next = handle.generation + 1;
    return GP_PRIVATE_LIKELY(handle.index < pool->inline_slots && next % 2 == 0 && next != 0 &&
                             pool->generations[handle.index] == handle.generation);
}

static inline gp_status gp_handle_pool_return(gp_handle_pool *pool, gp_handle handle) {
    size_t count = pool->count;
    gp_status status = GP_OK;
    if (GP_PRIVATE_LIKELY(gp_private_handle_accepts(pool, handle))) {
        pool->generations[handle.index] = handle.generation + 1;
        pool->idle[count++] = handle.index;
    } else {
        status = gp_private_handle_return(pool, handle.index, handle.generation, NULL);
        count = gp_private_reload(&pool->count);
    }
    pool->count = count;
    return status;
}

/* Private, for gamepool.hpp: a return that calls `end` on an object that it accepts. Meanwhile the
 * handle is stale, and the slot is out of use. */
static inline gp_status gp_private_handle_end(gp_handle_pool *pool, gp_handle handle,
                                              gp_private_end *end) {
    if (!GP_PRIVATE_LIKELY(gp_private_handle_accepts(pool, handle))) {
        return gp_private_handle_return(pool, handle.index, handle.generation, end);
    }
    pool->generations[handle.index] = 0;
    end(gp_private_handle_object(pool, handle.index));
    pool->generations[handle.index] = handle.generation;
    return gp_handle_pool_return(pool, handle);
}

static inline void *gp_handle_pool_next(const gp_handle_pool *pool, gp_handle *handle) {
    size_t index = handle->generation != 0 ? (size_t)handle->index + 1 : 0;
    for (; index < pool->slot_count; index++) {
        if (pool->generations[index] % 2 != 0) {
            gp_handle found = {(uint32_t)index, pool->generations[index]};
            *handle = found;
            return gp_private_handle_object(pool, found.index);
        }
    }
    return NULL;
}

#ifdef __cplusplus
}
#endif

#endif
