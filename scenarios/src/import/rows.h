/* The rows of a CSV file. A row without quotes is split in place, which is what makes loading
 * fast; libcsv takes the others. */
#ifndef SCENARIOS_IMPORT_ROWS_H
#define SCENARIOS_IMPORT_ROWS_H

#include "text/input.h"

typedef struct sc_rows {
    /* The current row, valid until the next. Cells are trimmed. */
    sc_text *cells;
    size_t count;
    size_t filled; /* up to the last cell that is not empty; at least 1 */
    uint64_t line; /* where it starts */
    bool ended;    /* false for a last row without a line ending, which may have been cut */
    bool cut;      /* known to be cut: inside quotes, or by a truncated compressed stream */

    bool failed; /* `error` is set */
    sc_input *input;
    sc_error *error;

    char separator;
    uint8_t stops[256];
    uint64_t lines_read;
    size_t cell_capacity;
    char *unquoted;
    size_t unquoted_size, unquoted_capacity;
    bool row_complete;
} sc_rows;

/* Starts after `skipped_lines` lines. */
void sc_rows_init(sc_rows *rows, sc_input *input, char separator, uint64_t skipped_lines,
                  sc_error *error);
void sc_rows_free(sc_rows *rows);

/* Moves to the next row that has anything in it. Gives false at the end, or with `failed` set. */
bool sc_rows_next(sc_rows *rows);

/* Empty for a column that the row lacks. */
static inline sc_text sc_rows_cell(const sc_rows *rows, size_t column) {
    return column < rows->count ? rows->cells[column] : (sc_text){"", 0};
}

/* Whether the row is a `#` comment or a markdown code fence. Ask only of a row that is not data. */
bool sc_rows_is_remark(const sc_rows *rows);

/* Fails at the current row, and gives false. */
#define SC_ROWS_FAIL(rows, ...)                                                                    \
    ((rows)->failed = true, sc_input_fail((rows)->input, (rows)->line, (rows)->error, __VA_ARGS__))

/* Fails if the row has values beyond the header's `columns`. */
bool sc_rows_fit(sc_rows *rows, size_t columns);

#endif
