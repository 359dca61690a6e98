/* What the stack pool's files, and the pools built on it, share. */
#ifndef GAMEPOOL_STACK_INTERNAL_H
#define GAMEPOOL_STACK_INTERNAL_H

#include <gamepool/stack.h>

#include "store.h"

/* A pool that has only singles has no slots to look at. */
static inline bool gp_stack_marks_live(const gp_stack *pool, const void *object, uint32_t mark) {
    return pool->count != 0 ? gp_private_stack_marks_live(pool, object, mark)
                            : mark != GP_PRIVATE_MARK_RETURNED;
}

static inline size_t gp_stack_live(const gp_stack *pool) {
    return pool->used - pool->count - pool->idle_singles;
}

static inline size_t gp_stack_idle(const gp_stack *pool) {
    return pool->store.capacity - gp_stack_live(pool);
}

/* Opens or closes the inline paths. Due after any change but a push or a pop. */
static inline void gp_stack_set_bounds(gp_stack *pool) {
    const gp_store *store = &pool->store;
    bool simple = !store->closing && pool->singles == 0;
    bool plain = simple && !store->intercepts;
    bool hooked = simple && store->intercepts && !store->watched && store->observer == NULL &&
                  store->desc.reset_template == NULL && store->lock == NULL;
    pool->floor = plain ? 0 : SIZE_MAX;
    pool->ceiling = plain && !store->desc.checked ? pool->used : 0;
    pool->checked_ceiling = plain && store->desc.checked ? pool->used : 0;
    pool->hooked_floor = hooked ? 0 : SIZE_MAX;
    pool->hooked_ceiling = hooked ? pool->used : 0;
    pool->main_chunk = store->first == store->last ? store->first : NULL;
}

/* These move objects without beginning or ending a use, for a pool that cannot have singles.
 * gp_stack_put checks nothing. gp_stack_take grows only if nothing is idle, so it may give fewer
 * than `count`. */
size_t gp_stack_take(gp_stack *pool, void **objects, size_t count);
void gp_stack_put(gp_stack *pool, void *const *objects, size_t count);

/* Calls `visit`, which must not change the pool, on each live object. It needs no marks and no
 * memory, but reorders the idle objects. */
void gp_stack_visit_live(gp_stack *pool, void (*visit)(const gp_store *store, void *object));

/* Due after the idle objects have moved to other slots. */
void gp_stack_renew_marks(gp_stack *pool);

/* gp_pool_ref's observe. */
gp_status gp_stack_observe(void *stack, const gp_observer *observer);

/* False if memory ran out, with the old slots intact. */
bool gp_stack_resize_slots(gp_stack *pool, size_t capacity);

/* Puts the latest idle single on a list for gp_store_discard. */
void gp_stack_detach_single(gp_stack *pool, gp_chunk **detached);

/* gp_stack_trim that also stops once the capacity is at most `enough`. */
size_t gp_stack_shrink(gp_stack *pool, size_t keep_idle, size_t enough);

#endif
