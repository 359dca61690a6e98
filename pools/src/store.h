/* What the pools with stable addresses share: their settings, chunks of objects, hooks and
 * counters. Hooks can call back into the pool, so each function that runs them says so, and its
 * caller must be in a consistent state and keep no pointer into its own tables. */
#ifndef GAMEPOOL_STORE_H
#define GAMEPOOL_STORE_H

#include <gamepool/pool_desc.h>

#include "backing.h"
#include "platform.h"

typedef gp_private_store gp_store;

/* On the heap it follows its objects in their block, so that a large alignment costs no padding. In
 * a range it is a block of its own. */
typedef struct gp_private_chunk {
    unsigned char *objects;
    size_t used;       /* the first this many have been handed out at some time */
    size_t first_slot; /* where the pool's tables list its objects; or GP_PRIVATE_NO_SLOT */
    size_t count;
    struct gp_private_chunk *next, *previous;
    union {
        struct gp_private_chunk *next_idle; /* among the stack pool's singles */
        size_t returned;                    /* counted by an unchecked stack pool's trim */
    } scratch;
    size_t serial; /* rises along the store's list */
    bool single;
    bool in_range, in_map;
} gp_chunk;

/* Reserved addresses, in which a checked pool grows in place. */
typedef struct gp_range {
    unsigned char *start;
    size_t bytes;
    size_t first_slot, end_slot;
    size_t chunks;
} gp_range;

/* Lets the pool extend its tables for a chunk that is about to join. False if memory ran out. */
typedef bool gp_chunk_admit(void *pool, gp_chunk *chunk);

/* store.c */

/* Checks the description and fills in its defaults. Makes no objects. On failure the store is
 * closed and holds nothing. */
gp_status gp_store_init(gp_store *store, const gp_pool_desc *desc);

/* The same for a pool that releases no single objects and does its own checking, if any. */
gp_status gp_store_init_untracked(gp_store *store, const gp_pool_desc *desc);

/* gp_pool_ref's observe. It changes `intercepts`, so the pool must then set its bounds again. */
gp_status gp_store_observe(gp_store *store, const gp_observer *observer);

/* As gp_stack_set_hooks. It too changes `intercepts`. */
gp_status gp_store_set_hooks(gp_store *store, const gp_hooks *hooks);

/* Destructs and releases whatever is left. Runs hooks; `closing` must be set. */
void gp_store_destroy(gp_store *store);

/* Memory that counts in reserved_bytes. */
void *gp_store_allocate(gp_store *store, size_t size, size_t alignment);
void gp_store_release(gp_store *store, void *block, size_t size, size_t alignment);

/* Replaces a table, keeping its first `kept_size` bytes. A new size of 0 releases it. Otherwise
 * NULL means failure, with the old table intact. */
void *gp_store_resize(gp_store *store, void *table, size_t size, size_t new_size, size_t kept_size);

/* Makes the pages of a range resident. Overwrites some of its bytes. */
void gp_store_touch(void *start, size_t size);

/* Tells the memory checker that watches the store of an object that has become idle. */
void gp_store_forbid(const gp_store *store, const void *object);

/* The start and the end of one use. These run hooks, and leave the lock to the caller. */
void gp_store_begin_use(const gp_store *store, void *object);
void gp_store_end_use(const gp_store *store, void *object);

/* Runs a hook. */
void gp_store_report_leak(const gp_store *store, void *object);

/* Runs the misuse hook for a status other than GP_OK, and gives that status. */
gp_status gp_store_report_misuse(const gp_store *store, gp_misuse misuse);

gp_stats gp_store_stats(const gp_store *store, size_t live);

/* store_chunks.c */

/* How many objects a miss should add; 0 at the limit. */
size_t gp_store_growth(const gp_store *store);

/* Serves a miss by adding `count` objects, or counts a refusal if that is 0. Runs hooks. */
bool gp_store_grow(gp_store *store, size_t count, gp_chunk_admit *admit, void *pool);

/* Runs hooks. */
gp_status gp_store_prewarm(gp_store *store, size_t capacity, gp_chunk_admit *admit, void *pool);

/* The chunk with a used object that starts at the address, and its index; or NULL. O(chunks). */
gp_chunk *gp_store_search(const gp_store *store, const void *object, size_t *index);

/* Takes a chunk out of the store and puts it on a list for gp_store_discard. */
void gp_store_detach(gp_store *store, gp_chunk *chunk, gp_chunk **detached);

/* Destructs and releases a list of detached chunks. Runs hooks. */
void gp_store_discard(gp_store *store, gp_chunk *detached);

/* store_slots.c, for a store that tracks its objects */

/* The first of `count` vacant slots for a new chunk. They lie wholly inside the range or outside.
 */
size_t gp_slots_find(gp_store *store, size_t count);

/* Marks vacant slots as unused. False if memory or slots ran out. */
bool gp_slots_claim(gp_store *store, size_t first, size_t count);
void gp_slots_vacate(gp_store *store, size_t first, size_t count);

/* Due after a change to the chunks, the slots or the range. */
void gp_slots_set_window(gp_store *store);

/* Makes the store a checked one, with every used object marked live. False, with nothing changed,
 * if memory ran out. */
bool gp_slots_start(gp_store *store);

/* Gives back the room that released chunks left in the marks and the map, if it can. */
void gp_slots_shrink(gp_store *store);

/* store_range.c */

/* Reserves a range if the store has none, and should have one before it adds `count` objects. */
void gp_range_consider(gp_store *store, size_t count);

/* Makes memory for slots of the range, and takes it away. The first gives NULL on failure. The
 * range ends when it has no chunks. */
unsigned char *gp_range_take(gp_store *store, size_t first, size_t count);
void gp_range_give_back(gp_store *store, size_t first, size_t count);

static inline bool gp_range_has_slot(const gp_store *store, size_t slot) {
    return store->range != NULL && slot >= store->range->first_slot &&
           slot < store->range->end_slot;
}

static inline bool gp_store_may_have_singles(const gp_store *store) {
    return store->desc.max_idle != 0 || store->desc.plain_malloc;
}

static inline bool gp_store_tracks_objects(const gp_store *store) {
    return store->desc.checked || gp_store_may_have_singles(store);
}

static inline void *gp_chunk_object(const gp_store *store, const gp_chunk *chunk, size_t index) {
    return chunk->objects + index * store->stride;
}

static inline void gp_store_find_fresh(gp_store *store) {
    while (store->fresh != NULL && store->fresh->used == store->fresh->count) {
        store->fresh = store->fresh->next;
    }
}

/* Takes the next object of the fresh chunk, which must exist, and gives its index there. */
static inline size_t gp_store_take_fresh(gp_store *store) {
    size_t index = store->fresh->used++;
    gp_store_find_fresh(store);
    return index;
}

/* The capacity for a table that must now hold `needed` entries. Exact after a large step; small
 * steps get some room to spare, so that many of them do not copy the table each time. */
static inline size_t gp_table_capacity(size_t capacity, size_t needed) {
    return gp_size_max(needed, capacity + capacity / 16);
}

static inline void gp_store_unlock(const gp_store *store) {
    if (store->lock != NULL) {
        gp_mutex_unlock(store->lock);
    }
}

static inline void gp_store_relock(const gp_store *store) {
    if (store->lock != NULL) {
        gp_mutex_lock(store->lock);
    }
}

#endif
