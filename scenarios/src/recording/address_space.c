#include "recording/address_space.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

enum {
    MAX_MAPPINGS = 1 << 16
};

void sc_address_space_free(sc_address_space *space) {
    free(space->mappings);
    *space = (sc_address_space){0};
}

static size_t first_ending_after(const sc_address_space *space, uint64_t address) {
    size_t low = 0;
    for (size_t high = space->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (space->mappings[middle].end <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool sc_address_space_map(sc_address_space *space, sc_mapping mapping) {
    if (mapping.start >= mapping.end) {
        return true;
    }
    if (space->count == MAX_MAPPINGS) {
        return false;
    }
    SC_RESERVE(space->mappings, space->capacity, space->count + 1);
    size_t first = first_ending_after(space, mapping.start);
    size_t kept = first;
    while (kept < space->count && space->mappings[kept].start < mapping.end) {
        kept++;
    }
    memmove(&space->mappings[first + 1], &space->mappings[kept],
            (space->count - kept) * sizeof mapping);
    space->mappings[first] = mapping;
    space->count = space->count + 1 - (kept - first);
    return true;
}

const sc_mapping *sc_address_space_find(const sc_address_space *space, uint64_t address) {
    size_t at = first_ending_after(space, address);
    return at < space->count && space->mappings[at].start <= address ? &space->mappings[at] : NULL;
}
