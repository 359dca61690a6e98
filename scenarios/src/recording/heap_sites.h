/* Gives the objects of the game's own heaps, and the blocks that hold them, sites of their own. */
#ifndef SCENARIOS_RECORDING_HEAP_SITES_H
#define SCENARIOS_RECORDING_HEAP_SITES_H

#include "recording/places.h"

/* Each takes a place for each origin and gives another, which the caller frees. The first marks the
 * sites by heap and type. The second makes all the sites of one reported type a single place, since
 * one pool would serve them all. */
uint32_t *sc_mark_heap_sites(sc_places *places, const uint32_t *calls);
uint32_t *sc_merge_typed_sites(sc_places *places, const uint32_t *sites);

#endif
