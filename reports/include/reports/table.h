/* Rows that are written as aligned terminal text, markdown or HTML. Cells are added left to
 * right, a full row starts the next, and all text is copied and escaped.
 *
 *     static const rp_column columns[] = {{"type", RP_ALIGN_LEFT}, {"bytes", RP_ALIGN_RIGHT}};
 *     rp_table table = RP_TABLE(columns);
 *     rp_table_text(&table, name);
 *     rp_table_number(&table, bytes, rp_bytes(bytes));
 *     bool written = rp_table_write(&table, out, RP_FORMAT_MARKDOWN);
 *     rp_table_free(&table);
 */
#ifndef REPORTS_TABLE_H
#define REPORTS_TABLE_H

#include <reports/number.h>
#include <reports/text.h>
#include <scenarios/base.h>

#include <stdbool.h>

typedef enum rp_align {
    RP_ALIGN_LEFT,
    RP_ALIGN_RIGHT
} rp_align;

typedef struct rp_column {
    const char *title;
    rp_align align;
} rp_column;

typedef struct rp_table {
    const rp_column *columns; /* borrowed */
    size_t column_count;
    struct rp_table_cell *cells;
    size_t cell_count;
} rp_table;

/* An empty table with the columns of an array. */
#define RP_TABLE(array) ((rp_table){.columns = (array), .column_count = SC_COUNT(array)})

/* NULL is an empty cell. */
void rp_table_text(rp_table *table, const char *text);

/* Pass fractions as `rp_fixed(...).text`, since %f follows the locale. */
void rp_table_printf(rp_table *table, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Shows `shown`; an HTML page sorts by `value`. */
void rp_table_number(rp_table *table, double value, rp_number shown);

/* The same for a last cell that was added as text. A right-aligned column without values cannot be
 * sorted. */
void rp_table_sort_by(rp_table *table, double value);

/* On a page, makes the last cell a link to the element whose id is formatted here. */
void rp_table_link(rp_table *table, const char *format, ...) SC_PRINTF(2);

/* Makes the last cell bold, in the formats that can. */
void rp_table_stress(rp_table *table);

/* Gives false if memory ran out or the last row is not full. */
bool rp_table_write(const rp_table *table, FILE *out, rp_format format);
void rp_table_free(rp_table *table);

#endif
