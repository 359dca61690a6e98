#include "import/rows.h"

#include <scenarios/limits.h>

#include <csv.h>
#include <endian.h>
#include <stdlib.h>

void sc_rows_init(sc_rows *rows, sc_input *input, char separator, uint64_t skipped_lines,
                  sc_error *error) {
    *rows = (sc_rows){.input = input, .error = error, .separator = separator};
    /* The input's padding is zeros, so a scan also stops at the end of the buffer. */
    const uint8_t stops[] = {(uint8_t)separator, '\n', '\r', '"', '\0'};
    for (size_t i = 0; i < sizeof stops; i++) {
        rows->stops[stops[i]] = 1;
    }
    sc_text line;
    while (rows->lines_read < skipped_lines && sc_input_line(input, &line, NULL)) {
        rows->lines_read++;
    }
}

void sc_rows_free(sc_rows *rows) {
    free(rows->cells);
    free(rows->unquoted);
}

static inline bool may_be_blank(char letter) {
    return (signed char)letter <= ' ';
}

/* Looks at eight bytes a step for the separator or a byte up to the quote, which covers every stop.
 * Borrows can mark further bytes, but never one before the first true match. */
static inline const char *next_stop(const sc_rows *rows, const char *at) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (;;) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word);
        uint64_t other = word ^ ones * (uint8_t)rows->separator;
        uint64_t marks =
            (((other - ones) & ~other) | ((word - ones * ('"' + 1)) & ~word)) & ones << 7;
        if (marks == 0) {
            at += sizeof word;
            continue;
        }
        at += __builtin_ctzll(marks) / 8;
        if (rows->stops[(uint8_t)*at] != 0) {
            return at;
        }
        at++;
    }
}

/* Splits the next line if it is whole in the buffer and has no quotes. */
static bool split_in_place(sc_rows *rows) {
    sc_text held = sc_input_peek(rows->input, 4096);
    const char *at = held.start;
    size_t count = 0;
    do {
        if (count == rows->cell_capacity) {
            return false;
        }
        const char *start = at;
        at = next_stop(rows, at);
        sc_text cell = {start, (size_t)(at - start)};
        bool padded = at != start && (may_be_blank(*start) || may_be_blank(at[-1]));
        rows->cells[count++] = padded ? sc_text_trim(cell) : cell;
    } while (*at++ == rows->separator);
    if (at[-1] == '\r' && *at == '\n') {
        at++;
    }
    size_t length = (size_t)(at - held.start);
    if ((at[-1] != '\n' && (at[-1] != '\r' || length == held.length)) ||
        length > SC_MAX_LINE_BYTES) {
        return false;
    }
    sc_input_skip(rows->input, length);
    rows->count = count;
    rows->lines_read++;
    rows->ended = true;
    return true;
}

static void on_cell(void *text, size_t length, void *context) {
    sc_rows *rows = context;
    SC_RESERVE(rows->cells, rows->cell_capacity, rows->count + 1);
    SC_RESERVE(rows->unquoted, rows->unquoted_capacity, rows->unquoted_size + length + 1);
    if (length > 0) {
        memcpy(rows->unquoted + rows->unquoted_size, text, length);
    }
    rows->unquoted_size += length;
    rows->cells[rows->count++].length = length;
}

static void on_row(int ending, void *context) {
    (void)ending;
    ((sc_rows *)context)->row_complete = true;
}

/* Gives false for a line that libcsv refuses. */
static bool feed(sc_rows *rows, struct csv_parser *parser, sc_text line) {
    if (csv_parse(parser, line.start, line.length, on_cell, on_row, rows) != line.length) {
        return false;
    }
    return csv_parse(parser, "\n", 1, on_cell, on_row, rows) == 1;
}

/* Within one line a stray quote is text, as in Unreal's files. A cell that runs over lines must be
 * well formed, or one stray quote would swallow the rows after it. */
static bool feed_row(sc_rows *rows, struct csv_parser *parser, sc_text line) {
    const bool fed = feed(rows, parser, line);
    rows->cut = !rows->ended && (!rows->row_complete || sc_input_truncated(rows->input));
    if (!fed) {
        return false;
    }
    csv_set_opts(parser, CSV_REPALL_NL | CSV_STRICT);
    size_t bytes = line.length;
    while (!rows->row_complete && !rows->cut) {
        rows->lines_read++;
        if (!sc_input_line(rows->input, &line, &rows->ended)) {
            return false;
        }
        bytes += line.length + 1;
        if (!feed(rows, parser, line) || bytes > SC_MAX_LINE_BYTES) {
            return false;
        }
    }
    return true;
}

static bool split_with_libcsv(sc_rows *rows) {
    sc_text line;
    if (!sc_input_line(rows->input, &line, &rows->ended)) {
        if (sc_input_failure(rows->input) != NULL) {
            SC_ROWS_FAIL(rows, "%s", sc_input_failure(rows->input));
        }
        return false;
    }
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)rows->separator);
    csv_set_blk_size(&parser, line.length + 512);
    rows->count = 0;
    rows->unquoted_size = 0;
    rows->row_complete = false;
    rows->lines_read++;
    const bool closed = feed_row(rows, &parser, line);
    csv_free(&parser);
    if (rows->cut) {
        on_cell("?", 1, rows); /* so that the row is not passed over as blank */
    }
    size_t offset = 0;
    for (size_t i = 0; i < rows->count; i++) {
        size_t length = rows->cells[i].length;
        rows->cells[i] = sc_text_trim((sc_text){rows->unquoted + offset, length});
        offset += length;
    }
    if (!closed) {
        return SC_ROWS_FAIL(rows, "a quote opens here and is not closed");
    }
    return true;
}

static bool split_row(sc_rows *rows) {
    if (rows->failed) {
        return false;
    }
    if (split_in_place(rows)) {
        return true;
    }
    return split_with_libcsv(rows);
}

bool sc_rows_next(sc_rows *rows) {
    do {
        rows->line = rows->lines_read + 1;
        if (!split_row(rows)) {
            return false;
        }
        rows->filled = rows->count;
        while (rows->filled > 0 && rows->cells[rows->filled - 1].length == 0) {
            rows->filled--;
        }
    } while (rows->filled == 0);
    return true;
}

bool sc_rows_is_remark(const sc_rows *rows) {
    const sc_text first = rows->cells[0];
    if (sc_text_starts(first, "```") || sc_text_is(first, "#") || sc_text_starts(first, "# ")) {
        return true;
    }
    if (rows->filled > 1 || !sc_text_starts(first, "#")) {
        return false;
    }
    const bool is_spreadsheet_error =
        first.start[first.length - 1] == '!' || sc_text_is(first, "#N/A");
    return !is_spreadsheet_error;
}

bool sc_rows_fit(sc_rows *rows, size_t columns) {
    if (rows->filled > columns) {
        return SC_ROWS_FAIL(
            rows,
            "the row has %zu values but the header has %zu columns; a value with the "
            "separator in it, such as a decimal comma, needs quotes",
            rows->filled, columns);
    }
    return true;
}
