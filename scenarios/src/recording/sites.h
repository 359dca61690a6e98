/* Turns a process's requests into types: first a call site for each, then its size class. */
#ifndef SCENARIOS_RECORDING_SITES_H
#define SCENARIOS_RECORDING_SITES_H

#include "recording/places.h"

#include <scenarios/builder.h>

/* Both look only at the heap's requests that have allocations, and give false without memory. */

/* Sets each origin's site: the innermost place on its stack that is not an allocation wrapper. */
bool sc_find_sites(sc_places *places, uint32_t *sites);

/* Adds the types to the builder, busiest first, and sets each request's type. */
bool sc_add_site_types(const sc_places *places, const uint32_t *sites, uint32_t *types,
                       sc_builder *builder);

#endif
