/* Live counts: a column for each type, and a row for each frame, time or sample. */
#include "import/notes.h"
#include "import/number.h"
#include "import/population.h"
#include "import/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

/* A column may be a type once it has shown a number, and is left out once it has shown words. */
typedef enum column_use {
    UNDECIDED,
    NUMBERS,
    WORDS,
    NOT_A_TYPE
} column_use;

typedef struct counts_reader {
    sc_rows rows;
    const sc_load_options *options;
    sc_timeline timeline; /* without a column, each row is a frame */
    sc_builder *builder;
    sc_populations table;
    column_use *uses;
    bool chosen; /* the options name the types */
    bool has_size, from_godot;
    size_t previous_filled;
    uint64_t row_count, gaps, cut_line, next_table_line;
} counts_reader;

static int score_header(unsigned roles, size_t columns) {
    bool timed = (roles & (1 << SC_ROLE_FRAME | 1 << SC_ROLE_TIME)) != 0;
    /* The widest wins, since a line such as "Time,12:30" may stand above the header. */
    return timed && columns >= 2 ? (int)columns * 2 + ((roles & 1 << SC_ROLE_FRAME) != 0) : 0;
}

typedef struct line_cells {
    size_t names, numbers;
} line_cells;

static line_cells count_cells(sc_text line, const char *separator) {
    line_cells cells = {0};
    while (line.length > 0) {
        sc_text cell = sc_text_trim(sc_text_split(&line, separator));
        const bool quoted = sc_text_take(&cell, "\"");
        if (quoted && cell.length > 0) {
            cell.length--;
        }
        double value;
        if (sc_parse_real(cell, &value)) {
            cells.numbers++;
        } else if (cell.length > 0 && !sc_text_is(cell, "-")) {
            cells.names++;
        }
    }
    return cells;
}

/* Without a frame or a time, the header is a line of names above one that is mostly numbers. */
static sc_header find_header(sc_text head, const sc_load_options *options) {
    static const char *const separators[] = {",", ";", "\t"};
    sc_header best = sc_header_find(head, options, score_header);
    sc_text line = sc_take_line(&head);
    for (uint64_t above = 0; best.score == 0 && above < 100 && head.length > 0;) {
        uint64_t skipped = 0;
        sc_text next;
        do {
            next = sc_take_line(&head);
            skipped++;
        } while (next.length == 0 && head.length > 0);
        for (size_t i = 0; i < SC_COUNT(separators); i++) {
            const line_cells upper = count_cells(line, separators[i]);
            const line_cells lower = count_cells(next, separators[i]);
            const bool heads_numbers = upper.numbers == 0 && lower.numbers > lower.names &&
                                       2 * lower.numbers >= upper.names;
            if (heads_numbers && (int)upper.names > best.score) {
                best = (sc_header){(int)upper.names, separators[i][0], above};
            }
        }
        line = next;
        above += skipped;
    }
    return best;
}

static bool recognises(sc_text head, const sc_load_options *options) {
    return find_header(head, options).score > 0;
}

static bool names_no_type(sc_text name) {
    static const char *const figures[] = {"total", "sum", "frametime", NULL};
    sc_role role = sc_column_named(name)->role;
    return name.length == 0 || role == SC_ROLE_FRAME || role == SC_ROLE_TIME ||
           sc_text_among(name, figures) >= 0 || sc_names_a_measurement(name);
}

static bool is_chosen(const sc_load_options *options, const char *heading) {
    for (size_t i = 0; i < options->type_count; i++) {
        if (strcmp(options->types[i], heading) == 0) {
            return true;
        }
    }
    return false;
}

static bool read_header(counts_reader *counts) {
    sc_rows *rows = &counts->rows;
    sc_columns roles;
    if (!sc_read_header_row(rows, counts->options)) {
        return false;
    }
    if (!sc_columns_read(&roles, rows, SC_ROLE_TIME)) {
        return false;
    }
    sc_populations_widen(&counts->table, rows->filled);
    counts->timeline = sc_timeline_of(&roles, counts->builder);
    counts->uses = sc_alloc(rows->filled, sizeof *counts->uses);
    for (size_t i = 0; i < rows->filled; i++) {
        sc_text name = rows->cells[i];
        if (sc_text_is(name, "op") || sc_text_is(name, "type") || sc_text_is(name, "id")) {
            return SC_ROWS_FAIL(
                rows,
                "the header has '%s', but an event log needs all of op, type and "
                "id (--column names them), and live counts need a column for each type",
                sc_role_name(sc_column_named(name)->role));
        }
        char *heading = sc_text_to_utf8(name);
        counts->table.columns[i].heading = heading;
        counts->uses[i] = names_no_type(name) ? NOT_A_TYPE : UNDECIDED;
        counts->chosen |= is_chosen(counts->options, heading);
        counts->has_size |= sc_text_is(name, "size");
        counts->from_godot |= sc_text_is(name, "time/fps");
    }
    for (size_t i = 0; counts->chosen && i < rows->filled; i++) {
        counts->uses[i] =
            is_chosen(counts->options, counts->table.columns[i].heading) ? UNDECIDED : NOT_A_TYPE;
    }
    return true;
}

static bool read_cell(counts_reader *counts, size_t column, sc_text cell) {
    column_use *use = &counts->uses[column];
    const char *heading = counts->table.columns[column].heading;
    if (cell.length == 0 || *use == NOT_A_TYPE) {
        if (*use == NUMBERS) {
            counts->gaps++;
        }
        return true;
    }
    double real;
    if (*use != NUMBERS && !sc_parse_real(cell, &real)) {
        *use = WORDS;
        const bool looks_logged = counts->has_size || sc_operation_named(cell) != SC_NO_OPERATION;
        if (counts->row_count == 1 && looks_logged) {
            return SC_ROWS_FAIL(
                &counts->rows,
                "with '%.*s' under '%.100s' this looks like an event log, whose columns "
                "are not known; name them, as in --column op=%.100s --column type=HEADING "
                "--column id=HEADING. If these are live counts, choose them with --type",
                SC_QUOTE(cell), heading, heading);
        }
        return true;
    }
    if (*use == WORDS) {
        return SC_ROWS_FAIL(&counts->rows,
                            "the column '%.100s' has a number here, but other text in a row above",
                            heading);
    }
    *use = NUMBERS;
    return sc_populations_take(&counts->table, column, cell);
}

static bool follow_time(counts_reader *counts) {
    sc_rows *rows = &counts->rows;
    const sc_timeline before = counts->timeline;
    uint32_t frames_passed = counts->row_count > 1;
    if (before.column != SC_NO_COLUMN &&
        !sc_timeline_follow(&counts->timeline, rows, &frames_passed)) {
        return false;
    }
    const bool repeats =
        before.started &&
        (before.is_time ? sc_text_equal(sc_rows_cell(rows, before.column),
                                        (sc_text){before.last_text, before.last_length})
                        : before.frame == counts->timeline.frame);
    if (repeats) {
        return SC_ROWS_FAIL(rows,
                            "a second row for frame %" PRId64 "; live counts have one row a frame, "
                            "and an event log needs the columns op, type and id",
                            before.frame);
    }
    return sc_populations_advance(&counts->table, frames_passed);
}

static bool read_row(counts_reader *counts) {
    sc_rows *rows = &counts->rows;
    double real;
    if (sc_rows_is_remark(rows) || counts->next_table_line != 0) {
        return true;
    }
    if (counts->from_godot && !sc_parse_real(rows->cells[0], &real)) {
        counts->next_table_line = rows->line; /* the profiler's */
        return true;
    }
    if (rows->cut || (!rows->ended && rows->filled < counts->previous_filled)) {
        counts->cut_line = rows->line;
        return true;
    }
    counts->previous_filled = rows->filled;
    counts->row_count++;
    if (!sc_rows_fit(rows, counts->table.count)) {
        return false;
    }
    if (!follow_time(counts)) {
        return false;
    }
    for (size_t i = 0; i < counts->table.count; i++) {
        if (!read_cell(counts, i, sc_rows_cell(rows, i))) {
            return false;
        }
    }
    return true;
}

/* One fraction among counts is a mistake to report. Many make the column a measurement. */
static void choose_types(counts_reader *counts) {
    for (size_t i = 0; i < counts->table.count; i++) {
        sc_population *column = &counts->table.columns[i];
        const bool measured =
            !counts->chosen && column->fractions >= 2 && column->fractions > column->numbers / 10;
        column->name = counts->uses[i] == NUMBERS && !measured ? column->heading : NULL;
    }
}

/* Those that are types, or those that are not. The caller frees the list. */
static char *list_headings(const counts_reader *counts, bool taken) {
    sc_string list = {0};
    for (size_t i = 0; i < counts->table.count; i++) {
        const sc_population *column = &counts->table.columns[i];
        if ((column->name != NULL) != taken || i == counts->timeline.column) {
            continue;
        }
        if (list.length >= 200) {
            sc_append(&list, " and more");
            break;
        }
        sc_append_item(&list, ", ", "'%.*s'", SC_QUOTE(sc_text_of(column->heading)));
    }
    return sc_string_finish(&list);
}

static void note_oddities(const counts_reader *counts, const char *left_out) {
    sc_builder *builder = counts->builder;
    if (*left_out != '\0') {
        char *taken = list_headings(counts, true);
        sc_builder_note(builder, "Read as live counts: %s. Left out: %s. --type chooses columns.",
                        taken, left_out);
        free(taken);
    }
    if (counts->timeline.column == SC_NO_COLUMN && counts->from_godot) {
        sc_builder_outline(builder)->frame_seconds = 1;
        sc_builder_outline(builder)->sliced = true;
        sc_builder_note(builder,
                        "Godot's monitors have a row a second, unless --fps says otherwise.");
    } else if (counts->timeline.column == SC_NO_COLUMN) {
        sc_builder_note(builder,
                        "There is no frame or time column, so each row is taken as a frame. "
                        "--fps gives the rows a second, and --column frame=HEADING names one.");
    }
    if (counts->next_table_line != 0) {
        sc_builder_note(builder, "The table that starts on line %" PRIu64 " is left out.",
                        counts->next_table_line);
    }
    if (counts->gaps > 0) {
        sc_builder_note(builder, "Empty cells, each read as no change: %" PRIu64 ".", counts->gaps);
    }
    sc_note_cut(builder, counts->rows.input, counts->cut_line);
    sc_timeline_note(&counts->timeline);
}

static bool read_rows(counts_reader *counts) {
    if (!read_header(counts)) {
        return false;
    }
    while (sc_rows_next(&counts->rows)) {
        if (!read_row(counts)) {
            return false;
        }
    }
    return !counts->rows.failed;
}

static bool make_trace(counts_reader *counts) {
    choose_types(counts);
    if (!sc_populations_build(&counts->table, SIZE_MAX, SC_ORIGIN_NATIVE, counts->options,
                              counts->builder)) {
        return false;
    }
    char *left_out = list_headings(counts, false);
    const bool has_events = sc_builder_event_count(counts->builder) > 0;
    if (has_events) {
        note_oddities(counts, left_out);
    } else {
        sc_input_fail(counts->rows.input, 0, counts->rows.error,
                      "the table has no live count above zero%s%s",
                      *left_out ? "; --type takes a column that was left out: " : "", left_out);
    }
    free(left_out);
    return has_events;
}

static bool read_counts(sc_input *input, const sc_load_options *options, sc_builder *builder,
                        sc_error *error) {
    sc_header header = find_header(sc_input_peek(input, SC_HEAD_BYTES), options);
    counts_reader counts = {.options = options, .builder = builder, .table.rows = &counts.rows};
    sc_rows_init(&counts.rows, input, header.separator, header.lines_above, error);
    bool read = read_rows(&counts);
    if (read) {
        read = make_trace(&counts);
    }
    sc_populations_free(&counts.table);
    free(counts.uses);
    sc_rows_free(&counts.rows);
    return read;
}

const sc_importer sc_counts_importer = {"live counts", false, recognises, read_counts};
