#include <scenarios/sheet.h>

#include "import/columns.h"
#include "import/number.h"

#include <stdlib.h>

enum {
    MOST_TITLE_LINES = 100,
    HEAD_BYTES = 1 << 16
};

struct sc_sheet {
    sc_input *input;
    sc_error *error;
    sc_rows rows;
    const char *const *names;
    size_t required;
    size_t *places; /* one for each of the names */
    size_t header_cells;
};

sc_sheet *sc_sheet_open(FILE *file, const char *path, sc_error *error) {
    sc_sheet *sheet = sc_alloc(1, sizeof *sheet);
    sheet->input = sc_input_create(file, path);
    sheet->error = error;
    return sheet;
}

bool sc_sheet_close(sc_sheet *sheet) {
    const char *failure = sc_input_truncated(sheet->input) ? "the compressed file is cut short"
                                                           : sc_input_failure(sheet->input);
    if (failure != NULL) {
        sc_input_fail(sheet->input, 0, sheet->error, "%s", failure);
    }
    const bool whole = failure == NULL && !sheet->rows.failed;
    sc_rows_free(&sheet->rows);
    sc_input_destroy(sheet->input);
    free(sheet->places);
    free(sheet);
    return whole;
}

const char *sc_sheet_other_text(sc_sheet *sheet, char letter, size_t most_bytes, size_t *length) {
    sc_text text = sc_input_peek(sheet->input, HEAD_BYTES);
    if (text.start[strspn(text.start, " \t\r\n")] != letter) {
        return NULL;
    }
    for (size_t held = 0; held < text.length && text.length <= most_bytes;) {
        held = text.length;
        text = sc_input_peek(sheet->input, 2 * held);
    }
    *length = text.length;
    return text.length <= most_bytes ? text.start : NULL;
}

static bool is_word_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
}

/* Compares letters and digits only, so that "Growth step" is growth_step. */
static bool is_named(sc_text cell, const char *name) {
    for (size_t i = 0; i < cell.length; i++) {
        const char letter = sc_lower(cell.start[i]);
        if (*name == '_') {
            name++;
        }
        if (!is_word_letter(letter)) {
            continue;
        }
        if (letter != *name) {
            return false;
        }
        name++;
    }
    return *name == '\0';
}

static bool has_column(sc_text line, const char *separator, const char *name) {
    while (line.length > 0) {
        const sc_text cell = sc_text_split(&line, separator);
        if (is_named(cell, name)) {
            return true;
        }
    }
    return false;
}

static bool is_header(const sc_sheet *sheet, sc_text line, const char *separator) {
    for (size_t column = 0; column < sheet->required; column++) {
        if (!has_column(line, separator, sheet->names[column])) {
            return false;
        }
    }
    return true;
}

static bool read_header(sc_sheet *sheet) {
    sc_rows *rows = &sheet->rows;
    if (!sc_rows_next(rows)) {
        return false;
    }
    sheet->header_cells = rows->filled;
    size_t name_count = 0;
    while (sheet->names[name_count] != NULL) {
        name_count++;
    }
    sheet->places = sc_alloc(name_count, sizeof *sheet->places);
    for (size_t column = 0; column < name_count; column++) {
        sheet->places[column] = SC_NO_COLUMN;
        for (size_t i = 0; i < rows->count; i++) {
            if (!is_named(rows->cells[i], sheet->names[column])) {
                continue;
            }
            if (sheet->places[column] != SC_NO_COLUMN) {
                return SC_ROWS_FAIL(rows, "two columns are named %s", sheet->names[column]);
            }
            sheet->places[column] = i;
        }
    }
    return true;
}

bool sc_sheet_find_columns(sc_sheet *sheet, const char *const *names, size_t required) {
    static const char *const separators[] = {",", ";", "\t", "|"};
    sheet->names = names;
    sheet->required = required;
    sc_text head = sc_input_peek(sheet->input, HEAD_BYTES);
    for (uint64_t above = 0; above < MOST_TITLE_LINES && head.length > 0; above++) {
        const sc_text line = sc_take_line(&head);
        for (size_t i = 0; i < SC_COUNT(separators); i++) {
            if (is_header(sheet, line, separators[i])) {
                sc_rows_init(&sheet->rows, sheet->input, separators[i][0], above, sheet->error);
                return read_header(sheet);
            }
        }
    }
    sc_string list = {0};
    for (size_t column = 0; column < required; column++) {
        sc_append_item(&list, ", ", "%s", names[column]);
    }
    sheet->rows.failed = true;
    sc_input_fail(sheet->input, 0, sheet->error, "no header row has the columns %s", list.text);
    sc_string_free(&list);
    return false;
}

bool sc_sheet_next(sc_sheet *sheet) {
    sc_rows *rows = &sheet->rows;
    do {
        if (!sc_rows_next(rows)) {
            return false;
        }
    } while (rows->filled < sheet->required && sc_rows_is_remark(rows));
    if (rows->cut || (!rows->ended && rows->count < sheet->header_cells)) {
        return SC_ROWS_FAIL(rows, "the file ends in the middle of this row");
    }
    return sc_rows_fit(rows, sheet->header_cells);
}

char *sc_sheet_text(sc_sheet *sheet, size_t column) {
    const sc_text cell = sc_rows_cell(&sheet->rows, sheet->places[column]);
    if (cell.length == 0 && column < sheet->required) {
        SC_ROWS_FAIL(&sheet->rows, "%s is empty", sheet->names[column]);
        return NULL;
    }
    return sc_text_to_utf8(cell);
}

bool sc_sheet_count(sc_sheet *sheet, size_t column, uint32_t *value) {
    const sc_text cell = sc_rows_cell(&sheet->rows, sheet->places[column]);
    if (cell.length == 0 && column >= sheet->required) {
        return true;
    }
    int64_t number = 0;
    const char *fault = sc_parse_whole(cell, &number);
    if (fault == NULL && (number < 0 || number > UINT32_MAX)) {
        fault = number < 0 ? "is negative" : "is too large";
    }
    if (fault != NULL) {
        return SC_ROWS_FAIL(&sheet->rows, "%s '%.*s' %s", sheet->names[column], SC_QUOTE(cell),
                            fault);
    }
    *value = (uint32_t)number;
    return true;
}

void sc_sheet_real(sc_sheet *sheet, size_t column, double *value) {
    double number;
    if (sc_parse_real(sc_rows_cell(&sheet->rows, sheet->places[column]), &number)) {
        *value = number;
    }
}
