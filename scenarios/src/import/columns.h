/* What a table's column names mean, and where its header is. */
#ifndef SCENARIOS_IMPORT_COLUMNS_H
#define SCENARIOS_IMPORT_COLUMNS_H

#include "import/rows.h"

#include <scenarios/load.h>

typedef enum sc_role {
    SC_ROLE_FRAME,
    SC_ROLE_TIME,
    SC_ROLE_OP,
    SC_ROLE_TYPE,
    SC_ROLE_ID,
    SC_ROLE_SIZE,
    SC_ROLE_THREAD,
    SC_ROLE_RECORD, /* the `poolbench` column */
    SC_ROLE_NONE
} sc_role;

typedef struct sc_column_name {
    const char *letters; /* the name in lower case, without spaces and punctuation */
    sc_role role;
    double unit_seconds; /* of a time; 0 when the name gives no unit */
} sc_column_name;

/* Never NULL: an unknown name has SC_ROLE_NONE. */
const sc_column_name *sc_column_named(sc_text name);

/* Gives the current row's cells the names that the options give to such headings. */
void sc_rename_columns(sc_rows *header, const sc_load_options *options);

/* Moves to the next row and does the same. Fails for a heading of the options that it lacks. */
bool sc_read_header_row(sc_rows *header, const sc_load_options *options);

/* Whether a heading plainly names a time, an amount of memory or a renderer's counter. */
bool sc_names_a_measurement(sc_text heading);

typedef enum sc_operation {
    SC_NO_OPERATION = -1,
    SC_SPAWN,
    SC_DESPAWN
} sc_operation;

/* What a cell of an event log's op column means. */
sc_operation sc_operation_named(sc_text text);

/* The role's own name, such as "frame". */
const char *sc_role_name(sc_role role);

#define SC_NO_COLUMN SIZE_MAX

typedef struct sc_columns {
    size_t of[SC_ROLE_NONE]; /* by role; SC_NO_COLUMN when absent */
    size_t count;
    double unit_seconds;
} sc_columns;

/* Finds the roles up to `last` in the current row. A role's own name wins over its other names; a
 * tie is a failure. The time is left out when there is a frame. */
bool sc_columns_read(sc_columns *columns, sc_rows *header, sc_role last);

typedef struct sc_header {
    int score; /* 0 when there is no header */
    char separator;
    uint64_t lines_above;
} sc_header;

/* Tries each separator on the first hundred lines, and gives the first of the best. `roles` has a
 * bit for each role that the line names. */
sc_header sc_header_find(sc_text head, const sc_load_options *options,
                         int (*score)(unsigned roles, size_t columns));

/* Removes and gives the first line. */
sc_text sc_take_line(sc_text *text);

#endif
