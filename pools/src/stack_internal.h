/* What the stack pool's files, and the pools built on it, share. */
#ifndef GAMEPOOL_STACK_INTERNAL_H
#define GAMEPOOL_STACK_INTERNAL_H

#include <gamepool/stack.h>

#include "store.h"

/* An object's mark is the slot that it was last returned to, so it is idle exactly when that slot
 * is below `count` and still holds it. A get thus has nothing to record, and stays inline in a
 * checked pool. This mark is for an object that is in no slot and yet must not be returned: an
 * idle single, or one whose on_return hook is running. */
#define GP_MARK_RETURNED UINT32_MAX

/* Without a branch, because after returns in random order it could not be predicted. */
static inline bool gp_stack_lists(const gp_stack *pool, const void *object, uint32_t mark) {
    uintptr_t below_top = (uintptr_t)0 - (mark < pool->count);
    return ((uintptr_t)pool->slot_at[mark & below_top] & below_top) == (uintptr_t)object;
}

static inline bool gp_stack_marks_live(const gp_stack *pool, const void *object, uint32_t mark) {
    return mark != GP_MARK_RETURNED && (pool->count == 0 || !gp_stack_lists(pool, object, mark));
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
    bool plain = !store->intercepts && !store->closing && pool->singles == 0;
    pool->floor = plain ? 0 : SIZE_MAX;
    pool->ceiling = plain && !store->desc.checked ? pool->used : 0;
    /* A pool that was prewarmed well has most of its objects in its first chunk. */
    bool has_main = plain && store->desc.checked && store->first != NULL &&
                    store->first->count >= store->capacity - store->capacity / 4;
    pool->main_chunk = has_main ? store->first : NULL;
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
