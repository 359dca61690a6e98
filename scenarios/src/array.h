/* Growth for the module's plain arrays. */
#ifndef SCENARIOS_ARRAY_H
#define SCENARIOS_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static inline void *sc_array_at(const void *address) {
    void *items;
    memcpy(&items, address, sizeof items);
    return items;
}

/* Makes room for `count` items in the array whose pointer is at `address`; new items are not
 * cleared. Gives false without memory, and leaves the array as it was. */
static inline bool sc_array_reserve(void *address, size_t *capacity, size_t count,
                                    size_t item_bytes) {
    if (count <= *capacity) {
        return true;
    }
    size_t grown = count + count / 2 + 8;
    void *items = reallocarray(sc_array_at(address), grown, item_bytes);
    if (items == NULL) {
        return false;
    }
    memcpy(address, &items, sizeof items);
    *capacity = grown;
    return true;
}

#endif
