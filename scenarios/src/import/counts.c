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

/* Gives the number of cells that are names. */
static size_t count_numbers(sc_text line, const char *separator, size_t *numbers) {
    size_t cells = 0;
    for (*numbers = 0; line.length > 0;) {
        sc_text cell = sc_text_trim(sc_text_split(&line, separator));
        if (sc_text_take(&cell, "\"") && cell.length > 0) {
            cell.length--;
        }
        double value;
        const bool number = sc_parse_real(cell, &value);
        cells += !number && cell.length > 0 && !sc_text_is(cell, "-");
        *numbers += number;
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
        for (size_t i = 0; i < sizeof separators / sizeof separators[0]; i++) {
            size_t numbers_above;
            size_t numbers;
            const size_t cells = count_numbers(line, separators[i], &numbers_above);
            const size_t words = count_numbers(next, separators[i], &numbers);
            if (numbers_above == 0 && numbers > words && 2 * numbers >= cells &&
                (int)cells > best.score) {
                best = (sc_header){(int)cells, separators[i][0], above};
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
    if (!sc_rows_next(rows) || !sc_name_columns(rows, counts->options) ||
        !sc_columns_read(&roles, rows, SC_ROLE_TIME) ||
        !sc_populations_widen(&counts->table, rows->filled)) {
        if (!rows->failed) {
            SC_ROWS_FAIL(rows, "the header is missing");
        }
        return false;
    }
    counts->timeline = sc_timeline_of(&roles, counts->builder);
    counts->uses = calloc(rows->filled, sizeof *counts->uses);
    for (size_t i = 0; counts->uses != NULL && i < rows->filled; i++) {
        sc_text name = rows->cells[i];
        if (sc_text_is(name, "op") || sc_text_is(name, "type") || sc_text_is(name, "id")) {
            return SC_ROWS_FAIL(
                rows,
                "the header has '%s', but an event log needs all of op, type and "
                "id (--column names them), and live counts need a column for each type",
                sc_role_name(sc_column_named(name)->role));
        }
        char *heading = counts->table.columns[i].heading = sc_text_copy(name);
        if (heading == NULL) {
            return SC_ROWS_FAIL(rows, "out of memory");
        }
        counts->uses[i] = names_no_type(name) ? NOT_A_TYPE : UNDECIDED;
        counts->chosen |= is_chosen(counts->options, heading);
        counts->has_size |= sc_text_is(name, "size");
        counts->from_godot |= sc_text_is(name, "time/fps");
    }
    for (size_t i = 0; counts->uses != NULL && counts->chosen && i < rows->filled; i++) {
        counts->uses[i] =
            is_chosen(counts->options, counts->table.columns[i].heading) ? UNDECIDED : NOT_A_TYPE;
    }
    return counts->uses != NULL || SC_ROWS_FAIL(rows, "out of memory");
}

static bool read_cell(counts_reader *counts, size_t column, sc_text cell) {
    column_use *use = &counts->uses[column];
    const char *heading = counts->table.columns[column].heading;
    if (cell.length == 0 || *use == NOT_A_TYPE) {
        counts->gaps += *use == NUMBERS;
        return true;
    }
    double real;
    if (*use != NUMBERS && !sc_parse_real(cell, &real)) {
        *use = WORDS;
        return counts->row_count > 1 ||
               !(counts->has_size || sc_operation_named(cell) != SC_NO_OPERATION) ||
               SC_ROWS_FAIL(
                   &counts->rows,
                   "with '%.*s' under '%.100s' this looks like an event log, whose columns "
                   "are not known; name them, as in --column op=%.100s --column type=HEADING "
                   "--column id=HEADING. If these are live counts, choose them with --type",
                   SC_QUOTE(cell), heading, heading);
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
    bool read = sc_rows_fit(rows, counts->table.count) && follow_time(counts);
    for (size_t i = 0; read && i < counts->table.count; i++) {
        read = read_cell(counts, i, sc_rows_cell(rows, i));
    }
    return read;
}

/* One fraction among counts is a mistake to report. Many make the column a measurement. */
static void choose_types(counts_reader *counts) {
    for (size_t i = 0; counts->uses != NULL && i < counts->table.count; i++) {
        sc_population *own = &counts->table.columns[i];
        const bool measured =
            !counts->chosen && own->fractions >= 2 && own->fractions > own->numbers / 10;
        own->name = counts->uses[i] == NUMBERS && !measured ? own->heading : NULL;
    }
}

typedef struct heading_list {
    char text[400];
} heading_list;

static heading_list list_headings(const counts_reader *counts, bool taken) {
    heading_list list = {""};
    for (size_t i = 0; i < counts->table.count; i++) {
        const sc_population *own = &counts->table.columns[i];
        const size_t length = strlen(list.text);
        if ((own->name != NULL) != taken || i == counts->timeline.column) {
            continue;
        }
        if (length >= 200) {
            snprintf(list.text + length, sizeof list.text - length, " and more");
            break;
        }
        snprintf(list.text + length, sizeof list.text - length, "%s'%.*s'", length > 0 ? ", " : "",
                 SC_QUOTE(sc_text_of(own->heading)));
    }
    return list;
}

static void note_oddities(const counts_reader *counts, const char *left_out) {
    sc_builder *builder = counts->builder;
    if (*left_out != '\0') {
        sc_builder_note(builder, "Read as live counts: %s. Left out: %s. --type chooses columns.",
                        list_headings(counts, true).text, left_out);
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

static bool read_counts(sc_input *input, const sc_load_options *options, sc_builder *builder,
                        sc_error *error) {
    sc_header header = find_header(sc_input_peek(input, SC_HEAD_BYTES), options);
    counts_reader counts = {.options = options, .builder = builder, .table.rows = &counts.rows};
    sc_rows_init(&counts.rows, input, header.separator, header.lines_above, error);
    bool read = read_header(&counts);
    while (read && sc_rows_next(&counts.rows)) {
        read = read_row(&counts);
    }
    read = read && !counts.rows.failed;
    if (read) {
        choose_types(&counts);
        const heading_list left_out = list_headings(&counts, false);
        read = sc_populations_build(&counts.table, SIZE_MAX, SC_ORIGIN_NATIVE, options, builder) &&
               (sc_builder_event_count(builder) > 0 ||
                sc_input_fail(input, 0, error, "the table has no live count above zero%s%s",
                              *left_out.text ? "; --type takes a column that was left out: " : "",
                              left_out.text));
        note_oddities(&counts, left_out.text);
    }
    sc_populations_free(&counts.table);
    free(counts.uses);
    sc_rows_free(&counts.rows);
    return read;
}

const sc_importer sc_counts_importer = {"live counts", false, recognises, read_counts};
