/* The fewest events that explain a type's live counts. The oldest object goes first. */
#ifndef SCENARIOS_IMPORT_POPULATION_H
#define SCENARIOS_IMPORT_POPULATION_H

#include "import/importer.h"

/* Zeroed, with `type` set. */
typedef struct sc_population {
    uint32_t type;
    uint32_t *slots; /* the live ones are from `oldest` up to `end` */
    size_t oldest, end, capacity;
} sc_population;

/* Gives NULL, or the cause of a failure. */
const char *sc_population_set(sc_population *population, sc_builder *builder, uint64_t live);
void sc_population_free(sc_population *population);

/* Marks the trace as made from counts, and gives its types the default size. */
void sc_population_conclude(sc_builder *builder, const sc_load_options *options);

#endif
