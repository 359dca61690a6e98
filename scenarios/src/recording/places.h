/* The places in a program that its stacks pass through: a function and a line where those are
 * known, and otherwise an address. Code that was inlined or duplicated is one place. */
#ifndef SCENARIOS_RECORDING_PLACES_H
#define SCENARIOS_RECORDING_PLACES_H

#include "recording/heap.h"

typedef struct sc_place {
    char *name; /* short, and not unique */
    char *site;
    bool is_wrapper; /* by its name: one that we know, or that the user gave */
} sc_place;

enum {
    SC_PLACE_UNKNOWN /* the first place stands for an allocation without a stack */
};

typedef struct sc_places {
    const sc_heap *heap;
    sc_place *items;
    size_t count, capacity;
    uint32_t *known; /* for each location, then each source; 0 until it is asked for */
    sc_name_table indexes;
    size_t text_bytes;
    bool wrapper_used[SC_MAX_WRAPPERS];
    bool failed; /* for lack of memory; later places are unknown */
} sc_places;

/* Borrows the heap. Gives false without memory; free it anyway. */
bool sc_places_init(sc_places *places, const sc_heap *heap);
void sc_places_free(sc_places *places);

/* `source` counts from the location's innermost, and is 0 for a location that has none. */
uint32_t sc_place_at(sc_places *places, uint32_t location, uint32_t source);

#endif
