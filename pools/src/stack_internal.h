/* What the stack pool's files, and the pools built on it, share. */
#ifndef GAMEPOOL_STACK_INTERNAL_H
#define GAMEPOOL_STACK_INTERNAL_H

#include <gamepool/stack.h>

#include "store.h"

static inline size_t gp_stack_live(const gp_stack *pool) {
    return pool->used - pool->count - pool->idle_singles;
}

static inline size_t gp_stack_idle(const gp_stack *pool) {
    return pool->store.capacity - gp_stack_live(pool);
}

/* For a used object. An unchecked pool searches its idle objects. */
static inline bool gp_stack_is_live(const gp_stack *pool, const gp_chunk *chunk, size_t index) {
    if (pool->store.marks != NULL) {
        return pool->store.marks[chunk->first_slot + index] == GP_PRIVATE_MARK_LIVE;
    }
    const void *object = gp_chunk_object(&pool->store, chunk, index);
    size_t place = 0;
    while (place < pool->count && pool->idle[place] != object) {
        place++;
    }
    return place == pool->count;
}

/* Opens or closes the inline paths. Due after any change but a push or a pop. */
static inline void gp_stack_set_bounds(gp_stack *pool) {
    const gp_store *store = &pool->store;
    bool simple = !store->closing && pool->singles == 0;
    bool plain = simple && !store->intercepts;
    bool hooked = simple && store->intercepts && !store->watched && store->observer == NULL &&
                  store->desc.reset_template == NULL && store->lock == NULL;
    bool tracked = gp_store_tracks_objects(store);
    pool->floor = plain && !tracked ? 0 : SIZE_MAX;
    pool->ceiling = plain && !tracked ? pool->used : 0;
    pool->checked_floor = plain && tracked ? 0 : SIZE_MAX;
    pool->checked_ceiling = plain && tracked ? pool->used : 0;
    pool->hooked_floor = hooked ? 0 : SIZE_MAX;
    pool->hooked_ceiling = hooked ? pool->used : 0;
}

/* These move objects without beginning or ending a use, for a pool that cannot have singles.
 * gp_stack_put checks nothing. gp_stack_take gives the objects `mark`, if they have marks. It grows
 * only if nothing is idle, so it may give fewer than `count`. */
size_t gp_stack_take(gp_stack *pool, void **objects, size_t count, unsigned char mark);
void gp_stack_put(gp_stack *pool, void *const *objects, size_t count);

/* Calls `visit`, which must not change the pool, on each live object, in the order of a walk. It
 * needs no memory, but leaves an unchecked pool's idle objects in the order of their addresses: the
 * caller must then list them anew, or destroy the pool. */
void gp_stack_visit_live(gp_stack *pool, void (*visit)(const gp_store *store, void *object));

/* Makes the pool a checked one. False, with nothing changed, if memory ran out; a buffer has room
 * for this in reserve. */
bool gp_stack_start_checking(gp_stack *pool);

/* gp_pool_ref's observe. */
gp_status gp_stack_observe(void *stack, const gp_observer *observer);

/* False if memory ran out, with the old list intact. */
bool gp_stack_resize_idle(gp_stack *pool, size_t capacity);

/* Puts the latest idle single on a list for gp_store_discard. */
void gp_stack_detach_single(gp_stack *pool, gp_chunk **detached);

/* gp_stack_trim that also stops once the capacity is at most `enough`. */
size_t gp_stack_shrink(gp_stack *pool, size_t keep_idle, size_t enough);

#endif
