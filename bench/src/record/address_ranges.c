#include "record/address_ranges.h"

#include <scenarios/base.h>

#include <stdlib.h>

void pb_address_ranges_add(pb_address_ranges *ranges, pb_address_range range) {
    /* Code that the linker dropped is left at address 0. */
    if (range.start == 0 || range.start >= range.end) {
        return;
    }
    SC_APPEND(ranges->items, ranges->count) = range;
    ranges->sorted = false;
}

static int by_start_and_owner(const void *left, const void *right) {
    const pb_address_range *a = left;
    const pb_address_range *b = right;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    return (a->owner > b->owner) - (a->owner < b->owner);
}

const pb_address_range *pb_address_ranges_find(pb_address_ranges *ranges, uint64_t address) {
    if (ranges->count == 0) {
        return NULL;
    }
    if (!ranges->sorted) {
        qsort(ranges->items, ranges->count, sizeof *ranges->items, by_start_and_owner);
        ranges->sorted = true;
    }
    size_t low = 0;
    for (size_t high = ranges->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].start <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 && address < ranges->items[low - 1].end ? &ranges->items[low - 1] : NULL;
}
