/* Short lists of the items with the most of something. */
#ifndef BENCH_PROFILE_TOP_LIST_H
#define BENCH_PROFILE_TOP_LIST_H

#include <stddef.h>
#include <string.h>

typedef struct pb_top_list {
    void *items;
    size_t item_bytes, capacity;
    int (*compare)(const void *left, const void *right); /* as for qsort: the first is the best */
} pb_top_list;

#define PB_TOP_LIST(array, compare)                                                                \
    ((pb_top_list){array, sizeof(array)[0], sizeof(array) / sizeof(array)[0], compare})

/* Puts the item in its place, behind its equals, unless the list is full of better ones. Gives the
 * new count. */
static inline size_t pb_offer(pb_top_list list, size_t count, const void *item) {
    char *items = list.items;
    size_t place = count;
    while (place > 0 && list.compare(item, items + (place - 1) * list.item_bytes) < 0) {
        place--;
    }
    if (place == list.capacity) {
        return count;
    }
    const size_t kept = count < list.capacity ? count : list.capacity - 1;
    char *slot = items + place * list.item_bytes;
    memmove(slot + list.item_bytes, slot, (kept - place) * list.item_bytes);
    memcpy(slot, item, list.item_bytes);
    return kept + 1;
}

#endif
