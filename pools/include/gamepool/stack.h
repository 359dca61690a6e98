/* The stack pool: objects of one size at stable addresses, for one thread at a time.
 *
 * Idle objects are listed outside the objects, so an object's bytes survive return and reuse.
 * Growth adds a chunk and moves nothing. A return never allocates. */
#ifndef GAMEPOOL_STACK_H
#define GAMEPOOL_STACK_H

#include <gamepool/chunks.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The fields are private. The struct may be moved between calls, but not copied. */
typedef struct gp_stack {
    void **slot_at; /* returned objects, the latest last */
    size_t count;
    size_t floor;                 /* a get is inline while count is above this */
    size_t ceiling;               /* a return is inline while count is below this */
    size_t checked_ceiling;       /* or, with its checks, while count is below this */
    gp_private_chunk *main_chunk; /* holds all the objects; or NULL */
    gp_private_chunk_map map;
    size_t hooked_floor, hooked_ceiling; /* the same for calls that have only a hook to add */
    size_t used; /* objects that have been handed out at some time and still exist */
    size_t slot_capacity;
    size_t singles, idle_singles; /* objects beyond max_idle, each in a chunk of its own */
    gp_private_chunk *idle_single;
    gp_private_store store;
} gp_stack;

/* The place of a walk over live objects. Start it from all-zero; the fields are private. It holds
 * nothing, so a walk may be left at any point, copied, or nested in another. */
typedef struct gp_walk {
    struct gp_private_chunk *chunk;
    size_t index, serial, detaches;
    bool started;
    void *part; /* a keyed pool's key */
} gp_walk;

/* After a failure the pool holds nothing, and destroying it is harmless. */
GP_API gp_status gp_stack_init(gp_stack *pool, const gp_pool_desc *desc);

/* Releases all objects, live ones too. Gives the number that were never returned. */
GP_API size_t gp_stack_destroy(gp_stack *pool);

/* An object that is the caller's until it is returned; NULL at max_live or when memory runs out.
 * It holds what its last user left, or indeterminate bytes if it is new. O(1). */
static inline void *gp_stack_get(gp_stack *pool);

/* O(1). NULL gives GP_ERROR_ARGUMENT. A checked pool refuses anything but its own live objects,
 * with GP_ERROR_DOUBLE_RETURN or GP_ERROR_FOREIGN; an unchecked one trusts the caller. */
static inline gp_status gp_stack_return(gp_stack *pool, void *object);

/* Fills `objects` and gives how many it got: fewer than `count` only where a get gives NULL. */
GP_API size_t gp_stack_get_many(gp_stack *pool, void **objects, size_t count);

/* Returns every object that gp_stack_return would accept, and gives the first refusal, if any. */
GP_API gp_status gp_stack_return_many(gp_stack *pool, void *const *objects, size_t count);

/* Returns every live object, in O(objects). Without an on_return hook it never allocates; with
 * one it is a walk, so the hook may return other objects, and what the hook gets may stay live. */
GP_API gp_status gp_stack_return_all(gp_stack *pool);

/* Whether the address is that of a live object of this pool. Any address may be asked about. O(1)
 * in a checked pool; an unchecked one searches its chunks and its idle objects. */
GP_API bool gp_stack_owns(const gp_stack *pool, const void *object);

/* The walk's next live object, or NULL after the last. Any object may be returned on the way, and
 * the pool may be trimmed; an object that is got on the way may or may not be visited. A whole
 * walk is O(objects), live or idle. It needs a checked pool's records, so the first walk of an
 * unchecked pool allocates them and leaves it checked; if that fails, the walk is only slower. */
GP_API void *gp_stack_next(gp_stack *pool, gp_walk *walk);

/* Replaces all hooks, as after a reload of their code; NULL removes them. Objects stay as they
 * are. Not from within a hook. GP_ERROR_ARGUMENT for a construct hook beside a reset template. */
GP_API gp_status gp_stack_set_hooks(gp_stack *pool, const gp_hooks *hooks);

/* Makes live plus idle at least `capacity`, with the new objects constructed and their pages
 * resident. GP_ERROR_LIMIT if that is above max_live or max_idle. */
GP_API gp_status gp_stack_prewarm(gp_stack *pool, size_t capacity);

/* Releases each wholly idle chunk whose loss leaves at least `keep_idle` idle objects, and gives
 * the number of objects released. What live objects pin stays in the statistics as idle.
 * O(n log n) in the idle objects; it works even when the allocator has run out. */
GP_API size_t gp_stack_trim(gp_stack *pool, size_t keep_idle);

/* O(1) and exact. */
GP_API gp_stats gp_stack_stats(const gp_stack *pool);

GP_API gp_pool_ref gp_stack_ref(gp_stack *pool);

/* Private: growth, hooks and refusals. A return calls `end`, unless that is NULL, on an object that
 * it accepts. */
GP_API void *gp_private_stack_get(gp_stack *pool);
GP_API gp_status gp_private_stack_return(gp_stack *pool, void *object, gp_private_end *end);

/* Private, for gamepool.hpp: the start of the checked pool's object that holds an address, or NULL.
 */
GP_API void *gp_private_stack_holder(const gp_stack *pool, const void *address);

/* An object's mark is the slot that it was last returned to, so it is idle exactly when that slot
 * is below `count` and still holds it. A get thus has nothing to record. This mark is for an object
 * that is in no slot and yet must not be returned: an idle single, or one whose use is ending. */
#define GP_PRIVATE_MARK_RETURNED UINT32_MAX

/* Without a branch on the slot, because after returns in random order it could not be predicted. */
static inline bool gp_private_stack_marks_live(const gp_stack *pool, const void *object,
                                               size_t mark) {
    uintptr_t below_top = (uintptr_t)0 - (mark < pool->count);
    return mark != GP_PRIVATE_MARK_RETURNED &&
           ((uintptr_t)pool->slot_at[mark & below_top] & below_top) != (uintptr_t)object;
}

/* The mark of a live object, in a checked pool that has slots. NULL for anything else, and for the
 * few objects that take a longer search. */
static inline uint32_t *gp_private_stack_live_mark(const gp_stack *pool, const void *object) {
    const gp_private_chunk *chunk =
        pool->main_chunk != NULL ? pool->main_chunk : gp_private_map_guess(&pool->map, object);
    if (GP_PRIVATE_LIKELY(chunk != NULL)) {
        size_t index = gp_private_map_index(&pool->map, chunk, object);
        if (GP_PRIVATE_LIKELY(index < chunk->used &&
                              gp_private_stack_marks_live(pool, object, chunk->marks[index]))) {
            GP_PRIVATE_ASSUME(chunk->marks != NULL);
            return &chunk->marks[index];
        }
    }
    return NULL;
}

/* The same where a checked return has nothing else to do, and otherwise NULL. */
static inline uint32_t *gp_private_stack_inline_mark(const gp_stack *pool, const void *object) {
    return GP_PRIVATE_LIKELY(pool->count < pool->checked_ceiling)
               ? gp_private_stack_live_mark(pool, object)
               : NULL;
}

/* Puts an object in the next slot, and gives the count for the caller to store. */
static inline size_t gp_private_stack_list(gp_stack *pool, void *object, uint32_t *mark) {
    size_t count = pool->count;
    GP_PRIVATE_PREFETCH(object);
    *mark = (uint32_t)count;
    pool->slot_at[count] = object;
    return count + 1;
}

/* Nothing is counted here. The live count follows from `count`, and it can only reach a new peak
 * when the stack is empty, which is the other path. Both paths end in one store of `count`, which
 * lets a caller's loop keep it in a register instead of waiting for that store each time. */
static inline void *gp_stack_get(gp_stack *pool) {
    size_t count = pool->count;
    void *object;
    if (GP_PRIVATE_LIKELY(count > pool->floor)) {
        object = pool->slot_at[--count];
        GP_PRIVATE_ASSUME(object != NULL); /* saves the caller's test */
        GP_PRIVATE_PREFETCH(object); /* or the first write to it would hold up all later ones */
    } else {
        object = gp_private_stack_get(pool);
        count = gp_private_reload(&pool->count);
    }
    pool->count = count;
    return object;
}

static inline gp_status gp_stack_return(gp_stack *pool, void *object) {
    size_t count = pool->count;
    gp_status status = GP_OK;
    uint32_t *mark;
    if (GP_PRIVATE_LIKELY(count < pool->ceiling && object != NULL)) {
        GP_PRIVATE_PREFETCH(object); /* it is the next to be handed out and written */
        pool->slot_at[count++] = object;
    } else if (GP_PRIVATE_LIKELY((mark = gp_private_stack_inline_mark(pool, object)) != NULL)) {
        count = gp_private_stack_list(pool, object, mark);
    } else {
        status = gp_private_stack_return(pool, object, NULL);
        count = gp_private_reload(&pool->count);
    }
    pool->count = count;
    return status;
}

/* Private, for gamepool.hpp: a return that calls `end` on an object that it accepts. */
static inline gp_status gp_private_stack_end(gp_stack *pool, void *object, gp_private_end *end) {
    uint32_t *mark = gp_private_stack_inline_mark(pool, object);
    if (GP_PRIVATE_LIKELY(mark != NULL)) {
        *mark = GP_PRIVATE_MARK_RETURNED;
        end(object);
        if (GP_PRIVATE_LIKELY(pool->count < pool->checked_ceiling)) {
            pool->count = gp_private_stack_list(pool, object, mark);
            return GP_OK;
        }
        *mark = 0; /* live again, since no slot holds it */
    } else if (pool->count < pool->ceiling && object != NULL) {
        end(object);
    } else {
        return gp_private_stack_return(pool, object, end);
    }
    return gp_stack_return(pool, object);
}

#ifdef __cplusplus
}
#endif

#endif
