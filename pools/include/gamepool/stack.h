/* The stack pool: objects of one size at stable addresses, for one thread at a time.
 *
 * Idle objects are listed outside the objects, so an object's bytes survive return and reuse.
 * Growth adds a chunk and moves nothing. A return never allocates. The same calls give the same
 * objects, and walk them in the same order, wherever the allocator puts them. */
#ifndef GAMEPOOL_STACK_H
#define GAMEPOOL_STACK_H

#include <gamepool/pool_desc.h>

#if defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include <emmintrin.h>
#define GP_PRIVATE_SSE2
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The fields are private. The struct may be moved between calls, but not copied. */
typedef struct gp_stack {
    void **idle; /* returned objects, the latest last */
    size_t count;
    size_t floor;                          /* a get is inline while count is above this */
    size_t ceiling;                        /* a return is inline while count is below this */
    size_t checked_floor, checked_ceiling; /* the same for calls that keep the marks */
    uint32_t *idle_slots;                  /* those objects' slots, if there are marks */
    size_t used; /* objects that have been handed out at some time and still exist */
    gp_private_store store;
    size_t hooked_floor, hooked_ceiling; /* for calls that have only a hook to add */
    size_t idle_capacity;
    size_t singles, idle_singles; /* objects beyond max_idle, each in a chunk of its own */
    struct gp_private_chunk *idle_single;
} gp_stack;

/* The place of a walk over live objects. Start it from all-zero; the fields are private. It holds
 * nothing, so a walk may be left at any point, copied, or nested in another. */
typedef struct gp_walk {
    /* A walk takes a chunk in groups of 64. A bit stands for each object of the group that was live
     * when the walk got there, and is yet to be visited. */
    uint64_t ahead;
    unsigned char *objects;     /* the group's */
    const unsigned char *marks; /* the group's, while the store has this layout */
    size_t layout;
    size_t left; /* objects after the group, in its chunk, that an inline step may go on to */
    struct gp_private_chunk *chunk;
    size_t index; /* in the chunk, of the next group */
    size_t serial, detaches;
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
 * with GP_ERROR_DOUBLE_RETURN or GP_ERROR_FOREIGN; an unchecked one trusts the caller.
 * AddressSanitizer and Valgrind report a double return even there. */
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
 * the pool may be trimmed; an object that is got on the way may or may not be visited. A whole walk
 * reads a byte for each object, live or idle. Those are a checked pool's records, so the first walk
 * of an unchecked pool allocates them and leaves it checked; if that fails, the walk is only
 * slower. The walk starts with the oldest chunk. */
static inline void *gp_stack_next(gp_stack *pool, gp_walk *walk);

/* Replaces all hooks, as after a reload of their code; NULL removes them. Objects stay as they
 * are. Not from within a hook. GP_ERROR_ARGUMENT for a construct hook beside a reset template. */
GP_API gp_status gp_stack_set_hooks(gp_stack *pool, const gp_hooks *hooks);

/* Makes live plus idle at least `capacity`, with the new objects constructed and their pages
 * resident. GP_ERROR_LIMIT if that is above max_live or max_idle. */
GP_API gp_status gp_stack_prewarm(gp_stack *pool, size_t capacity);

/* Releases each wholly idle chunk whose loss leaves at least `keep_idle` idle objects, and gives
 * the number of objects released. What live objects pin stays in the statistics as idle.
 * O(objects), and keeps the order of the rest. It works even when the allocator has run out.
 *
 * On Linux, with the default allocator and no max_idle, the pages go back to the system at once.
 * Under strict overcommit, those of a checked pool's reserved addresses count as committed until
 * the last chunk there is released. */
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

/* Private, for gamepool.hpp: whether a construct hook is running, or a checked pool's `end`. */
GP_API bool gp_private_stack_is_busy(const gp_stack *pool);

/* Private: takes a walk on to its next group, or finds its place after the layout has changed. */
GP_API void *gp_private_stack_walk_on(gp_stack *pool, gp_walk *walk);

/* The rest is private, but for the inline calls that are declared above. */

/* As gp_private_store_slot. */
static inline size_t gp_private_stack_slot(const gp_stack *pool, const void *object) {
    return gp_private_store_slot(&pool->store, object);
}

/* Whether a return has nothing to do but its checks, and passes them. If so it sets *slot. */
static inline bool gp_private_stack_accepts(const gp_stack *pool, const void *object,
                                            size_t *slot) {
    if (!GP_PRIVATE_LIKELY(pool->count < pool->checked_ceiling)) {
        return false;
    }
    *slot = gp_private_stack_slot(pool, object);
    return GP_PRIVATE_LIKELY(*slot != GP_PRIVATE_NO_SLOT) &&
           GP_PRIVATE_LIKELY(pool->store.marks[*slot] == GP_PRIVATE_MARK_LIVE);
}

/* Lists a checked pool's object as idle, and gives the count for the caller to store. The mark is
 * written last, because a compiler must assume that a store of a byte changes everything. */
static inline size_t gp_private_stack_list(gp_stack *pool, void *object, size_t slot) {
    size_t count = pool->count;
    unsigned char *mark = &pool->store.marks[slot];
    GP_PRIVATE_PREFETCH(object);
    pool->idle_slots[count] = (uint32_t)slot;
    pool->idle[count] = object;
    *mark = GP_PRIVATE_MARK_IDLE;
    return count + 1;
}

/* The idle object at a place in a checked pool's list, with a new mark. */
static inline void *gp_private_stack_unlist(gp_stack *pool, size_t place, unsigned char mark) {
    void *object = pool->idle[place];
    GP_PRIVATE_ASSUME(object != NULL);
    GP_PRIVATE_PREFETCH(object);
    pool->store.marks[pool->idle_slots[place]] = mark;
    return object;
}

/* Nothing is counted here. The live count follows from `count`, and it can only reach a new peak
 * when the stack is empty, which is the last path. All paths end in one store of `count`, which
 * lets a caller's loop keep it in a register instead of waiting for that store each time. */
static inline void *gp_stack_get(gp_stack *pool) {
    size_t count = pool->count;
    void *object;
    if (GP_PRIVATE_LIKELY(count > pool->floor)) {
        object = pool->idle[--count];
        GP_PRIVATE_ASSUME(object != NULL); /* saves the caller's test */
        GP_PRIVATE_PREFETCH(object); /* or the first write to it would hold up all later ones */
    } else if (GP_PRIVATE_LIKELY(count > pool->checked_floor)) {
        object = gp_private_stack_unlist(pool, --count, GP_PRIVATE_MARK_LIVE);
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
    size_t slot;
    if (GP_PRIVATE_LIKELY(count < pool->ceiling && object != NULL)) {
        GP_PRIVATE_PREFETCH(object); /* it is the next to be handed out and written */
        pool->idle[count++] = object;
    } else if (GP_PRIVATE_LIKELY(gp_private_stack_accepts(pool, object, &slot))) {
        count = gp_private_stack_list(pool, object, slot);
    } else {
        status = gp_private_stack_return(pool, object, NULL);
        count = gp_private_reload(&pool->count);
    }
    pool->count = count;
    return status;
}

/* A return for a caller that has tried the checked path. A second inline copy of that path would
 * cost the caller's loop its registers. */
static inline gp_status gp_private_stack_return_otherwise(gp_stack *pool, void *object) {
    size_t count = pool->count;
    if (count < pool->ceiling && object != NULL) {
        GP_PRIVATE_PREFETCH(object);
        pool->idle[count] = object;
        pool->count = count + 1;
        return GP_OK;
    }
    return gp_private_stack_return(pool, object, NULL);
}

/* For gamepool.hpp: a return that calls `end` on an object that it accepts. */
static inline gp_status gp_private_stack_end(gp_stack *pool, void *object, gp_private_end *end) {
    size_t slot;
    if (GP_PRIVATE_LIKELY(gp_private_stack_accepts(pool, object, &slot))) {
        pool->store.marks[slot] = GP_PRIVATE_MARK_HELD;
        end(object);
        if (GP_PRIVATE_LIKELY(pool->count < pool->checked_ceiling)) {
            pool->count = gp_private_stack_list(pool, object, slot);
            return GP_OK;
        }
        pool->store.marks[slot] = GP_PRIVATE_MARK_LIVE;
    } else if (pool->count < pool->ceiling && object != NULL) {
        end(object);
    } else {
        return gp_private_stack_return(pool, object, end);
    }
    return gp_private_stack_return_otherwise(pool, object);
}

#define GP_PRIVATE_GROUP ((size_t)64)

/* The top bits of the first `count` marks of a group, which is not 0. It reads a whole group. */
static inline uint64_t gp_private_gather_live(const unsigned char *marks, size_t count) {
    uint64_t live = 0;
#ifdef GP_PRIVATE_SSE2
    const __m128i *rows = (const __m128i *)(const void *)marks;
    live |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128(rows));
    live |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128(rows + 1)) << 16;
    live |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128(rows + 2)) << 32;
    live |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128(rows + 3)) << 48;
#else
    for (size_t first = 0; first < GP_PRIVATE_GROUP; first += 8) {
        const unsigned char *row = marks + first;
        uint64_t word = (uint64_t)row[0] | (uint64_t)row[1] << 8 | (uint64_t)row[2] << 16 |
                        (uint64_t)row[3] << 24 | (uint64_t)row[4] << 32 | (uint64_t)row[5] << 40 |
                        (uint64_t)row[6] << 48 | (uint64_t)row[7] << 56;
        /* The product has the eight top bits side by side in its highest byte. */
        live |= ((word & UINT64_C(0x8080808080808080)) * UINT64_C(0x0002040810204081) >> 56)
                << first;
    }
#endif
    return live & (UINT64_MAX >> (GP_PRIVATE_GROUP - count));
}

/* A step within a walk's chunk, for a caller that may know the stride. NULL where the walk needs
 * gp_private_stack_walk_on. */
GP_PRIVATE_INLINED static inline void *gp_private_stack_step(gp_stack *pool, gp_walk *walk,
                                                             size_t stride) {
    while (GP_PRIVATE_LIKELY(walk->layout == pool->store.layout)) {
        if (GP_PRIVATE_LIKELY(walk->ahead != 0)) {
            size_t place = gp_private_lowest_bit(walk->ahead);
            walk->ahead &= walk->ahead - 1;
            if (GP_PRIVATE_LIKELY(walk->marks[place] == GP_PRIVATE_MARK_LIVE)) {
                void *object = walk->objects + place * stride;
                GP_PRIVATE_ASSUME(object != NULL);
                return object;
            }
        } else if (walk->left != 0) {
            size_t count = walk->left < GP_PRIVATE_GROUP ? walk->left : GP_PRIVATE_GROUP;
            walk->left -= count;
            walk->index += GP_PRIVATE_GROUP;
            walk->marks += GP_PRIVATE_GROUP;
            walk->ahead = gp_private_gather_live(walk->marks, count);
            walk->objects += GP_PRIVATE_GROUP * stride;
        } else {
            break;
        }
    }
    return NULL;
}

/* The walk's address goes to no call, so that a loop can keep the walk in registers. */
static inline void *gp_stack_next(gp_stack *pool, gp_walk *walk) {
    void *object = gp_private_stack_step(pool, walk, pool->store.stride);
    if (!GP_PRIVATE_LIKELY(object != NULL)) {
        gp_walk moved = *walk;
        object = gp_private_stack_walk_on(pool, &moved);
        *walk = moved;
    }
    return object;
}

#ifdef __cplusplus
}
#endif

#endif
