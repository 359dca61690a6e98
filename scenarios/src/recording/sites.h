/* Turns a process's requests into types: first a call site for each, then its size class. */
#ifndef SCENARIOS_RECORDING_SITES_H
#define SCENARIOS_RECORDING_SITES_H

#include "recording/places.h"

/* What became of one of the heap's requests. */
typedef struct sc_request_use {
    uint32_t count; /* of allocations; the rest is set only if there are any */
    uint32_t site;  /* a place */
    uint32_t type;
} sc_request_use;

/* Sets each used request's site: the innermost place on its stack that is not an allocation
 * wrapper. Gives false without memory. */
bool sc_find_sites(sc_places *places, sc_request_use *uses);

/* Adds the types to the builder, busiest first, and sets each used request's type. `requests`
 * holds the request of each of the process's allocations. Gives false without memory. */
bool sc_add_site_types(const sc_places *places, const sc_heap_process *process,
                       const uint32_t *requests, sc_request_use *uses, sc_builder *builder);

#endif
