/* Live counts: a frame or time column, and a column for each type. */
#include "import/notes.h"
#include "import/number.h"
#include "import/population.h"
#include "import/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

/* A column is a type once it has shown a number, and left out once it has shown words. */
typedef enum column_use {
    UNDECIDED,
    COUNTS,
    WORDS,
    NOT_A_TYPE
} column_use;

typedef struct count_column {
    char *name;
    column_use use;
    sc_population population;
} count_column;

typedef struct counts_reader {
    sc_rows rows;
    sc_timeline timeline;
    sc_builder *builder;
    count_column *columns;
    size_t column_count;
    size_t previous_filled;
    uint64_t gaps, cut_line;
} counts_reader;

static int score_header(unsigned roles, size_t columns) {
    bool timed = (roles & (1 << SC_ROLE_FRAME | 1 << SC_ROLE_TIME)) != 0;
    /* The widest wins, since a line such as "Time,12:30" may stand above the header. */
    return timed && columns >= 2 ? (int)columns * 2 + ((roles & 1 << SC_ROLE_FRAME) != 0) : 0;
}

static bool recognises(sc_text head) {
    return sc_header_find(head, score_header).score > 0;
}

static bool names_no_type(sc_text name) {
    static const char *const figures[] = {"total", "sum", "fps", "frametime", "frame_time", NULL};
    sc_role role = sc_column_named(name)->role;
    return role == SC_ROLE_FRAME || role == SC_ROLE_TIME || sc_text_among(name, figures) >= 0;
}

static bool read_header(counts_reader *counts) {
    sc_rows *rows = &counts->rows;
    sc_columns roles;
    if (!sc_rows_next(rows) || !sc_columns_read(&roles, rows, SC_ROLE_TIME)) {
        return rows->failed ? false : SC_ROWS_FAIL(rows, "the header is missing");
    }
    counts->timeline = sc_timeline_of(&roles, counts->builder);
    if (counts->timeline.column == SC_NO_COLUMN) {
        return SC_ROWS_FAIL(rows, "the header has no 'frame' or 'time' column");
    }
    counts->columns = calloc(rows->count, sizeof *counts->columns);
    for (size_t i = 0; counts->columns != NULL && i < rows->filled; i++) {
        sc_text name = rows->cells[i];
        sc_role role = sc_column_named(name)->role;
        if (sc_text_is(name, "op") || sc_text_is(name, "type") || sc_text_is(name, "id")) {
            return SC_ROWS_FAIL(rows,
                                "the header has '%s', but an event log needs all of op, type and "
                                "id, and live counts need a column for each type",
                                sc_role_name(role));
        }
        count_column *column = &counts->columns[counts->column_count++];
        column->use = name.length == 0 || names_no_type(name) ? NOT_A_TYPE : UNDECIDED;
        column->name = sc_text_copy(name);
        if (column->name == NULL) {
            return SC_ROWS_FAIL(rows, "out of memory");
        }
    }
    return counts->columns != NULL || SC_ROWS_FAIL(rows, "out of memory");
}

static bool read_cell(counts_reader *counts, count_column *column, sc_text cell) {
    if (cell.length == 0 || column->use == NOT_A_TYPE) {
        counts->gaps += column->use == COUNTS;
        return true;
    }
    double real;
    if (column->use != COUNTS && !sc_parse_real(cell, &real)) {
        column->use = WORDS;
        return true;
    }
    if (column->use == WORDS) {
        return SC_ROWS_FAIL(&counts->rows,
                            "the column '%.100s' has a number here, but other text in a row above",
                            column->name);
    }
    int64_t live = 0;
    const char *fault = sc_parse_whole(cell, &live);
    if (fault != NULL || live < 0) {
        return SC_ROWS_FAIL(&counts->rows, "the live count '%.*s' of '%.100s' %s", SC_QUOTE(cell),
                            column->name, fault != NULL ? fault : "is negative");
    }
    if (column->use == UNDECIDED) {
        column->use = COUNTS;
        column->population.type =
            sc_builder_add_type(counts->builder, &(sc_type){.name = column->name});
    }
    fault = sc_population_set(&column->population, counts->builder, (uint64_t)live);
    return fault == NULL || SC_ROWS_FAIL(&counts->rows, "%s", fault);
}

static bool read_row(counts_reader *counts) {
    sc_rows *rows = &counts->rows;
    if (sc_rows_is_remark(rows)) {
        return true;
    }
    if (rows->cut || (!rows->ended && rows->filled < counts->previous_filled)) {
        counts->cut_line = rows->line;
        return true;
    }
    counts->previous_filled = rows->filled;
    sc_timeline before = counts->timeline;
    uint32_t frames_passed;
    if (!sc_rows_fit(rows, counts->column_count) ||
        !sc_timeline_follow(&counts->timeline, rows, &frames_passed)) {
        return false;
    }
    sc_builder_advance(counts->builder, frames_passed);
    bool repeats = before.is_time ? sc_text_equal(sc_rows_cell(rows, before.column),
                                                  (sc_text){before.last_text, before.last_length})
                                  : before.started && before.frame == counts->timeline.frame;
    if (repeats) {
        return SC_ROWS_FAIL(rows,
                            "a second row for frame %" PRId64 "; live counts have one row a frame, "
                            "and an event log needs the columns op, type and id",
                            before.frame);
    }
    for (size_t i = 0; i < counts->column_count; i++) {
        if (!read_cell(counts, &counts->columns[i], sc_rows_cell(rows, i))) {
            return false;
        }
    }
    return true;
}

static void note_oddities(const counts_reader *counts) {
    const char *first = NULL;
    size_t left_out = 0;
    for (size_t i = 0; i < counts->column_count; i++) {
        if (counts->columns[i].use != COUNTS && i != counts->timeline.column) {
            first = left_out++ == 0 ? counts->columns[i].name : first;
        }
    }
    if (left_out > 0) {
        sc_builder_note(counts->builder,
                        "Columns left out, as they are no type's counts: %zu, the first '%.100s'.",
                        left_out, first);
    }
    if (counts->gaps > 0) {
        sc_builder_note(counts->builder, "Empty cells, each read as no change: %" PRIu64 ".",
                        counts->gaps);
    }
    sc_note_cut(counts->builder, counts->rows.input, counts->cut_line);
    sc_timeline_note(&counts->timeline);
}

static bool read_counts(sc_input *input, const sc_load_options *options, sc_builder *builder,
                        sc_error *error) {
    sc_header header = sc_header_find(sc_input_peek(input, SC_HEAD_BYTES), score_header);
    counts_reader counts = {.builder = builder};
    sc_rows_init(&counts.rows, input, header.separator, header.lines_above, error);
    bool read = read_header(&counts);
    while (read && sc_rows_next(&counts.rows)) {
        read = read_row(&counts);
    }
    read = read && !counts.rows.failed &&
           (sc_builder_trace(builder)->event_count > 0 ||
            sc_input_fail(input, 0, error, "the table has no live count above zero"));
    if (read) {
        sc_population_conclude(builder, options);
        note_oddities(&counts);
    }
    for (size_t i = 0; i < counts.column_count; i++) {
        free(counts.columns[i].name);
        sc_population_free(&counts.columns[i].population);
    }
    free(counts.columns);
    sc_rows_free(&counts.rows);
    return read;
}

const sc_importer sc_counts_importer = {"live counts", false, recognises, read_counts};
