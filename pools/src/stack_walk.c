/* The walk over a stack pool's live objects: chunk by chunk, oldest first, and through each chunk
 * from its start. gamepool/stack.h has the steps within a chunk. */
#include "stack_internal.h"

bool gp_stack_start_checking(gp_stack *pool) {
    gp_store *store = &pool->store;
    if (store->capacity == 0 && store->pending == 0) {
        store->desc.checked = true;
        gp_stack_set_bounds(pool);
    }
    if (gp_store_tracks_objects(store)) {
        return true;
    }
    size_t bytes = pool->idle_capacity * sizeof *pool->idle_slots;
    uint32_t *slots = store->pending == 0 ? gp_store_resize(store, NULL, 0, bytes, 0) : NULL;
    if (slots == NULL || !gp_slots_start(store)) {
        gp_store_resize(store, slots, bytes, 0, 0);
        return false;
    }
    /* What an unchecked pool was given wrongly, twice or from elsewhere, leaves the list here. */
    size_t count = 0;
    for (size_t i = 0; i < pool->count; i++) {
        size_t slot = gp_private_stack_slot(pool, pool->idle[i]);
        if (slot != GP_PRIVATE_NO_SLOT && store->marks[slot] == GP_PRIVATE_MARK_LIVE) {
            store->marks[slot] = GP_PRIVATE_MARK_IDLE;
            pool->idle[count] = pool->idle[i];
            slots[count++] = (uint32_t)slot;
        }
    }
    pool->count = count;
    pool->idle_slots = slots;
    gp_stack_set_bounds(pool);
    return true;
}

/* A bit for each live object of the group that starts at an index of the chunk. */
static inline uint64_t walk_read_group(const gp_stack *pool, const gp_chunk *chunk, size_t index) {
    const gp_store *store = &pool->store;
    size_t count = gp_size_min(GP_PRIVATE_GROUP, chunk->used - index);
    size_t slot = chunk->first_slot + index;
    if (GP_PRIVATE_LIKELY(store->marks != NULL &&
                          slot + GP_PRIVATE_GROUP <= store->mark_capacity)) {
        return gp_private_gather_live(store->marks + slot, count);
    }
    uint64_t live = 0;
    for (size_t i = 0; i < count; i++) {
        live |= (uint64_t)gp_stack_is_live(pool, chunk, index + i) << i;
    }
    return live;
}

static void walk_enter(gp_walk *walk, gp_chunk *chunk) {
    walk->ahead = 0;
    walk->left = 0;
    walk->chunk = chunk;
    walk->index = 0;
    walk->serial = chunk != NULL ? chunk->serial : 0;
}

/* Chunks have been released since the last step, perhaps the walk's own. Where each return
 * releases one, a search from the start would make the walk quadratic. */
static void walk_find_place(const gp_store *store, gp_walk *walk) {
    if (store->detaches == walk->detaches + 1) {
        if ((uintptr_t)walk->chunk == store->last_detached) {
            walk_enter(walk, store->after_detached);
        }
        return;
    }
    gp_chunk *chunk = store->first;
    while (chunk != NULL && chunk->serial < walk->serial) {
        chunk = chunk->next;
    }
    if (chunk == NULL || chunk->serial != walk->serial) {
        walk_enter(walk, chunk);
    }
}

/* False after the last group that has a live object. */
static bool walk_next_group(const gp_stack *pool, gp_walk *walk) {
    for (const gp_chunk *chunk; (chunk = walk->chunk) != NULL; walk_enter(walk, chunk->next)) {
        for (size_t index = walk->index; index < chunk->used; index += GP_PRIVATE_GROUP) {
            uint64_t live = walk_read_group(pool, chunk, index);
            if (live != 0) {
                walk->ahead = live;
                walk->index = index + GP_PRIVATE_GROUP;
                return true;
            }
        }
    }
    return false;
}

/* A last, short group is left out if its chunk may yet hand out more, or if the marks end in it. */
static size_t walk_inline_reach(const gp_store *store, const gp_chunk *chunk, size_t index) {
    size_t left = chunk->used - gp_size_min(chunk->used, index);
    bool reaches_end = chunk->used == chunk->count &&
                       chunk->first_slot + chunk->count + GP_PRIVATE_GROUP <= store->mark_capacity;
    return reaches_end ? left : left - left % GP_PRIVATE_GROUP;
}

/* Points the walk at its group. Without marks it gets a layout that the store will never have,
 * which brings each step here. */
static void walk_aim(const gp_store *store, gp_walk *walk) {
    size_t first = walk->index - GP_PRIVATE_GROUP;
    bool marked = store->marks != NULL;
    walk->objects = gp_chunk_object(store, walk->chunk, first);
    walk->marks = marked ? store->marks + walk->chunk->first_slot + first : NULL;
    walk->left = marked ? walk_inline_reach(store, walk->chunk, walk->index) : 0;
    walk->layout = marked ? store->layout : store->layout - 1;
}

/* A group is read only once, however often the layout changes, which depends on the allocator. */
void *gp_private_stack_walk_on(gp_stack *pool, gp_walk *walk) {
    const gp_store *store = &pool->store;
    if (store->closing || gp_stack_live(pool) == 0) {
        walk->ahead = 0;
        walk->left = 0;
        return NULL;
    }
    if (!walk->started) {
        (void)gp_stack_start_checking(pool); /* without marks, the walk searches */
        walk->started = true;
        walk_enter(walk, store->first);
    } else if (walk->detaches != store->detaches && walk->chunk != NULL) {
        walk_find_place(store, walk);
    }
    walk->detaches = store->detaches;
    while (walk->chunk != NULL && (walk->ahead != 0 || walk_next_group(pool, walk))) {
        size_t index = walk->index - GP_PRIVATE_GROUP + gp_private_lowest_bit(walk->ahead);
        walk->ahead &= walk->ahead - 1;
        if (gp_stack_is_live(pool, walk->chunk, index)) {
            walk_aim(store, walk);
            return gp_chunk_object(store, walk->chunk, index);
        }
    }
    return NULL;
}
