/* Reads named columns from a table that a person or a spreadsheet may have saved, as tolerantly
 * as the event log is read: any separator, encoding, column order and letter case, with a title
 * above the header and blank rows. */
#ifndef SCENARIOS_SHEET_H
#define SCENARIOS_SHEET_H

#include <scenarios/base.h>

#include <stdint.h>
#include <stdio.h>

typedef struct sc_sheet sc_sheet;

/* Borrows everything. `path` names the file in messages, and every failure is left in `error`. */
sc_sheet *sc_sheet_open(FILE *file, const char *path, sc_error *error);

/* Gives false if anything has failed. */
bool sc_sheet_close(sc_sheet *sheet);

/* For a file that may be in another format: all its text, decoded, if that is at most `most_bytes`
 * and starts with `letter`; otherwise NULL. It lasts until the sheet is closed. */
const char *sc_sheet_other_text(sc_sheet *sheet, char letter, size_t most_bytes, size_t *length);

/* Finds the header. `names` ends in NULL, and its first `required` must be there. Columns are
 * then known by their place in `names`. */
bool sc_sheet_find_columns(sc_sheet *sheet, const char *const *names, size_t required);

/* Moves to the next row. Gives false at the end, and after a failure. */
bool sc_sheet_next(sc_sheet *sheet);

/* A copy for the caller to free: empty for a column that is absent, and NULL, which is a failure,
 * for an empty cell of a required column. */
char *sc_sheet_text(sc_sheet *sheet, size_t column);

/* Reads a whole number that is not negative. An empty cell leaves `value` alone, but is a failure
 * in a required column. */
bool sc_sheet_count(sc_sheet *sheet, size_t column, uint32_t *value);

/* For a figure that nothing depends on: a cell that holds no number leaves `value` alone. */
void sc_sheet_real(sc_sheet *sheet, size_t column, double *value);

#endif
