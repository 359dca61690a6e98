/* The slots of a store that tracks its objects. Each chunk takes consecutive slots, and one table
 * has the marks of all. Slots depend on where the chunks lie, so no order may depend on slots. */
#include "store.h"

#include <string.h>

#include "chunk_map.h"

#define SLOTS_MOST ((size_t)UINT32_MAX)

/* The first slot from `slot` on that is vacant. Those beyond the table are. */
static size_t slots_next_vacant(const gp_store *store, size_t slot) {
    if (slot >= store->slot_count) {
        return slot;
    }
    const unsigned char *mark =
        memchr(store->marks + slot, GP_PRIVATE_MARK_VACANT, store->slot_count - slot);
    return mark != NULL ? (size_t)(mark - store->marks) : store->slot_count;
}

static size_t slots_find_run(const gp_store *store, size_t from, size_t count) {
    size_t first = slots_next_vacant(store, from);
    size_t slot = first;
    while (slot < store->slot_count && slot - first < count) {
        if (store->marks[slot] == GP_PRIVATE_MARK_VACANT) {
            slot++;
        } else {
            first = slots_next_vacant(store, slot);
            slot = first;
        }
    }
    return first;
}

size_t gp_slots_find(gp_store *store, size_t count) {
    const gp_range *range = store->range;
    store->first_vacant = slots_next_vacant(
        store, gp_size_max(store->first_vacant, range != NULL ? range->first_slot : 0));
    size_t first = slots_find_run(store, store->first_vacant, count);
    bool straddles = gp_range_has_slot(store, first) && count > range->end_slot - first;
    return straddles ? slots_find_run(store, range->end_slot, count) : first;
}

static bool slots_resize_marks(gp_store *store, size_t capacity) {
    unsigned char *marks =
        gp_store_resize(store, store->marks, store->mark_capacity, capacity, store->slot_count);
    if (marks == NULL && capacity != 0) {
        return false;
    }
    if (capacity > store->slot_count) {
        memset(marks + store->slot_count, GP_PRIVATE_MARK_VACANT, capacity - store->slot_count);
    }
    store->marks = marks;
    store->mark_capacity = capacity;
    store->layout++;
    return true;
}

bool gp_slots_claim(gp_store *store, size_t first, size_t count) {
    size_t end = gp_size_add(first, count);
    if (end >= SLOTS_MOST) {
        return false;
    }
    if (end > store->mark_capacity &&
        !slots_resize_marks(store, gp_table_capacity(store->mark_capacity, end))) {
        return false;
    }
    memset(store->marks + first, GP_PRIVATE_MARK_UNUSED, count);
    store->slot_count = gp_size_max(store->slot_count, end);
    return true;
}

void gp_slots_vacate(gp_store *store, size_t first, size_t count) {
    memset(store->marks + first, GP_PRIVATE_MARK_VACANT, count);
    while (store->slot_count != 0 &&
           store->marks[store->slot_count - 1] == GP_PRIVATE_MARK_VACANT) {
        store->slot_count--;
    }
    store->first_vacant = gp_size_min(gp_size_min(store->first_vacant, first), store->slot_count);
}

void gp_slots_set_window(gp_store *store) {
    const gp_range *range = store->range;
    const gp_chunk *only = store->first == store->last ? store->first : NULL;
    if (range != NULL) {
        size_t end = gp_size_min(store->slot_count, range->end_slot);
        store->window = (gp_private_window){
            (uintptr_t)range->start, end - gp_size_min(end, range->first_slot), range->first_slot};
    } else if (only != NULL && gp_store_tracks_objects(store)) {
        store->window =
            (gp_private_window){(uintptr_t)only->objects, only->count, only->first_slot};
    } else {
        store->window = (gp_private_window){0};
    }
}

bool gp_slots_start(gp_store *store) {
    bool mapped = store->first != store->last;
    if (mapped && !gp_chunk_map_add_all(store)) {
        return false;
    }
    if (!gp_slots_claim(store, 0, store->capacity)) {
        gp_chunk_map_destroy(store);
        return false;
    }
    size_t slot = 0;
    for (gp_chunk *chunk = store->first; chunk != NULL; chunk = chunk->next) {
        chunk->first_slot = slot;
        chunk->in_map = mapped;
        memset(store->marks + slot, GP_PRIVATE_MARK_LIVE, chunk->used);
        slot += chunk->count;
    }
    store->desc.checked = true;
    gp_slots_set_window(store);
    return true;
}

void gp_slots_shrink(gp_store *store) {
    if (store->slot_count < store->mark_capacity) {
        (void)slots_resize_marks(store, store->slot_count); /* the larger table will do otherwise */
    }
    gp_chunk_map_shrink(store);
}

size_t gp_private_store_search_slot(const gp_store *store, const void *object) {
    size_t index = 0;
    const gp_chunk *chunk = gp_chunk_map_find(store, object, &index);
    return chunk != NULL ? chunk->first_slot + index : GP_PRIVATE_NO_SLOT;
}
