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

/* Opens or closes the inline paths. Due after any change but a push or a pop. */
static inline void gp_stack_set_bounds(gp_stack *pool) {
    const gp_store *store = &pool->store;
    bool plain = !store->intercepts && !store->desc.checked && !store->closing && !pool->singles;
    pool->floor = plain ? 0 : SIZE_MAX;
    pool->ceiling = plain ? pool->used : 0;
}

/* These move objects without beginning or ending a use, for a pool that does not track objects.
 * gp_stack_take grows only if nothing is idle, so it may give fewer than `count`. */
size_t gp_stack_take(gp_stack *pool, void **objects, size_t count);
void gp_stack_put(gp_stack *pool, void *const *objects, size_t count);

/* gp_pool_ref's observe. */
gp_status gp_stack_observe(void *stack, const gp_observer *observer);

/* False if memory ran out, with the old slots intact. */
bool gp_stack_resize_slots(gp_stack *pool, size_t capacity);

/* Puts the latest idle single on a list for gp_store_discard. */
void gp_stack_detach_single(gp_stack *pool, gp_chunk **detached);

/* gp_stack_trim that also stops once the capacity is at most `enough`. */
size_t gp_stack_shrink(gp_stack *pool, size_t keep_idle, size_t enough);

#endif
