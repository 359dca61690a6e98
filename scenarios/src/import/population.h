/* A table of live counts, kept as its changes until it is known which columns are types. Those then
 * become the fewest events that explain them. The oldest object goes first. */
#ifndef SCENARIOS_IMPORT_POPULATION_H
#define SCENARIOS_IMPORT_POPULATION_H

#include "import/importer.h"
#include "import/rows.h"

typedef struct sc_population {
    char *heading;    /* NULL until a header gives it */
    const char *name; /* of its type, within the heading; NULL if it is none */
    uint32_t live;
    uint32_t numbers, fractions; /* among its cells */
    uint64_t bad_line;           /* the first with a value that is no count */
    const char *bad_fault;
    char bad_text[112];
    /* While events are made. The live slots are from `oldest` up to `end`. */
    uint32_t type;
    uint32_t *slots;
    size_t oldest, end, capacity;
} sc_population;

/* Start from zero, with the rows. Each call that gives false has set their error. */
typedef struct sc_populations {
    sc_rows *rows;
    sc_population *columns;
    size_t count;
    struct sc_count_change *changes;
    size_t change_count;
} sc_populations;

void sc_populations_widen(sc_populations *table, size_t count);

/* Starts a row, which may lie in the frame of the one before. */
bool sc_populations_advance(sc_populations *table, uint32_t frames);

/* Takes a cell that is not empty. A value that is no count is a failure only once it is a type's.
 */
bool sc_populations_take(sc_populations *table, size_t column, sc_text cell);

/* Adds the types and their events, marks the trace as made from counts, and assumes sizes. Rows in
 * which the column `total` is 0 were not counted, and change nothing; SIZE_MAX for no such column.
 */
bool sc_populations_build(sc_populations *table, size_t total, sc_origin origin,
                          const sc_load_options *options, sc_builder *builder);
void sc_populations_free(sc_populations *table);

#endif
