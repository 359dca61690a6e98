/* Turns a process's requests into types: first a call site for each, then its size class. */
#ifndef SCENARIOS_RECORDING_SITES_H
#define SCENARIOS_RECORDING_SITES_H

#include "recording/places.h"

#include <scenarios/builder.h>

/* Both look only at the heap's requests that have allocations. The caller frees their results. */

/* Gives each origin's site: the innermost place on its stack that is not an allocation wrapper. */
uint32_t *sc_find_sites(sc_places *places);

/* Adds the types to the builder, busiest first, and gives each request's type. */
uint32_t *sc_add_site_types(const sc_places *places, const uint32_t *sites, sc_builder *builder);

#endif
