/* The places in a program that its stacks pass through: a function and a line where those are
 * known, and otherwise an address. Code that was inlined or duplicated is one place. */
#ifndef SCENARIOS_RECORDING_PLACES_H
#define SCENARIOS_RECORDING_PLACES_H

#include "recording/function_table.h"
#include "recording/heap.h"

#include <scenarios/load.h>

typedef struct sc_places {
    const sc_heap *heap;
    sc_function_table functions;
    uint32_t depth;     /* to which stacks are searched for sites */
    bool *system_texts; /* for each of the heap's texts that is a module's path */
    sc_place *items;
    size_t count;
    uint32_t *known; /* for each location, then each source; 0 until it is asked for */
    sc_name_table indexes;
    size_t text_bytes;
    bool wrapper_used[SC_MAX_WRAPPERS];
    bool has_managed_code;
    bool is_full; /* their texts have passed the limit, and later places are unknown */
} sc_places;

/* Borrows the heap. */
void sc_places_init(sc_places *places, const sc_heap *heap, const sc_load_options *options);
void sc_places_free(sc_places *places);

/* False past a stack's end, and for the empty location where the recorder lost its way. */
bool sc_is_known_call(const sc_heap *heap, uint32_t stack);

/* `source` counts from the location's innermost, and is 0 for a location that has none. */
uint32_t sc_place_at(sc_places *places, uint32_t location, uint32_t source);

/* A copy of a place under other texts. Copies with one `site` are one place. */
uint32_t sc_place_renamed(sc_places *places, uint32_t place, const char *name, const char *site);

#endif
