/* Unreal's CSV profiler: a row a frame, with an ActorCount/<Class> column for each class. A column
 * joins the rows when its statistic first appears, and only a second header at the end names it, so
 * the changes wait in a list until then. */
#include "array.h"
#include "import/columns.h"
#include "import/notes.h"
#include "import/number.h"
#include "import/population.h"

#include <inttypes.h>

typedef struct change {
    uint32_t column; /* NEXT_FRAME ends a row */
    uint32_t live;
} change;

#define NEXT_FRAME UINT32_MAX

typedef struct profile_column {
    char *name;        /* NULL until a header gives it */
    const char *actor; /* the class, within `name`; NULL for other statistics */
    uint32_t live;
    uint64_t bad_line; /* the first with a value that is no count */
    sc_population population;
} profile_column;

typedef struct profile_reader {
    sc_rows rows;
    profile_column *columns;
    size_t column_count, column_capacity;
    change *changes;
    size_t change_count, change_capacity;
    uint32_t frames;
    uint64_t cut_line;
} profile_reader;

static const char prefix[] = "ActorCount/";

/* The first line that names an actor count or starts with Unreal's column of events. */
static sc_header find_header(sc_text head) {
    for (uint64_t above = 0; above < 100 && head.length > 0; above++) {
        sc_text line = sc_take_line(&head);
        for (sc_text rest = line; rest.length > 0;) {
            sc_text cell = sc_text_split(&rest, ",;\t");
            bool first = cell.start == line.start;
            const char *mark = first ? cell.start + cell.length : cell.start - 1;
            cell = sc_text_trim(cell);
            sc_text_take(&cell, "\"");
            if (cell.length < line.length && mark < line.start + line.length &&
                (sc_text_take(&cell, prefix) ||
                 (first && sc_text_equal(cell, sc_text_of("EVENTS"))))) {
                return (sc_header){1, *mark, above};
            }
        }
    }
    return (sc_header){0};
}

static bool recognises(sc_text head) {
    return find_header(head).score > 0;
}

static bool widen(profile_reader *profile) {
    size_t count = profile->rows.filled;
    if (!sc_array_reserve(&profile->columns, &profile->column_capacity, count,
                          sizeof(profile_column))) {
        return SC_ROWS_FAIL(&profile->rows, "out of memory");
    }
    while (profile->column_count < count) {
        profile->columns[profile->column_count++] = (profile_column){0};
    }
    return true;
}

static bool read_header(profile_reader *profile) {
    sc_rows *rows = &profile->rows;
    for (size_t i = 0; i < rows->filled; i++) {
        profile_column *column = &profile->columns[i];
        char *name = sc_text_copy(rows->cells[i]);
        if (name == NULL) {
            return SC_ROWS_FAIL(rows, "out of memory");
        }
        if (column->name != NULL) {
            bool same = sc_text_is(sc_text_of(name), column->name);
            free(name);
            if (!same) {
                return SC_ROWS_FAIL(rows, "this header and the first disagree on column %zu",
                                    i + 1);
            }
            continue;
        }
        column->name = name;
        sc_text actor = sc_text_of(name);
        if (sc_text_take(&actor, prefix) && !sc_text_is(actor, "TotalActorCount")) {
            column->actor = actor.start;
        }
    }
    return true;
}

static bool is_header(const profile_reader *profile) {
    for (size_t i = 0; i < 2 && i < profile->column_count; i++) {
        const char *name = profile->columns[i].name;
        if (name != NULL && !sc_text_is(sc_rows_cell(&profile->rows, i), name)) {
            return false;
        }
    }
    return true;
}

static bool add_change(profile_reader *profile, uint32_t column, uint32_t live) {
    if (profile->change_count == SC_MAX_EVENTS) {
        return SC_ROWS_FAIL(&profile->rows, "more changes than the limit of %d", SC_MAX_EVENTS);
    }
    if (!sc_array_reserve(&profile->changes, &profile->change_capacity, profile->change_count + 1,
                          sizeof(change))) {
        return SC_ROWS_FAIL(&profile->rows, "out of memory");
    }
    profile->changes[profile->change_count++] = (change){column, live};
    return true;
}

static bool read_frame(profile_reader *profile) {
    sc_rows *rows = &profile->rows;
    for (uint32_t i = 0; i < rows->filled; i++) {
        profile_column *column = &profile->columns[i];
        if ((column->name != NULL && column->actor == NULL) || column->bad_line != 0 ||
            rows->cells[i].length == 0) {
            continue;
        }
        int64_t live;
        if (sc_parse_whole(rows->cells[i], &live) != NULL || live < 0 || live > SC_MAX_EVENTS) {
            column->bad_line = rows->line;
        } else if (live != column->live) {
            column->live = (uint32_t)live;
            add_change(profile, i, column->live);
        }
    }
    if (++profile->frames > SC_MAX_FRAMES) {
        return SC_ROWS_FAIL(rows, "more frames than the limit of %d", SC_MAX_FRAMES);
    }
    return add_change(profile, NEXT_FRAME, 0);
}

/* The last row is "[key],value" pairs. An event in brackets would have a number after it. */
static bool is_metadata(const sc_rows *rows) {
    sc_text key = rows->cells[0];
    double number;
    return sc_text_is(key, "[HasHeaderRowAtEnd]") ||
           (sc_text_take(&key, "[") && !sc_parse_real(sc_rows_cell(rows, 1), &number));
}

static bool read_rows(profile_reader *profile) {
    sc_rows *rows = &profile->rows;
    size_t previous_filled = 0;
    while (sc_rows_next(rows)) {
        if (sc_rows_is_remark(rows) || is_metadata(rows)) {
            continue;
        }
        bool header = is_header(profile);
        if (rows->cut || (!rows->ended && rows->filled < previous_filled)) {
            profile->cut_line = rows->line;
        } else if (!widen(profile) || !(header ? read_header(profile) : read_frame(profile))) {
            return false;
        }
        previous_filled = rows->filled;
    }
    return !rows->failed;
}

static bool add_types(profile_reader *profile, sc_builder *builder) {
    size_t unnamed = 0;
    for (size_t i = 0; i < profile->column_count; i++) {
        profile_column *column = &profile->columns[i];
        unnamed += column->name == NULL;
        if (column->actor != NULL && column->bad_line != 0) {
            return sc_input_fail(profile->rows.input, column->bad_line, profile->rows.error,
                                 "the value of %.100s is not a whole number from 0 to %d",
                                 column->name, SC_MAX_EVENTS);
        }
        if (column->actor != NULL) {
            sc_type type = {.name = (char *)column->actor, .origin = SC_ORIGIN_ENGINE};
            column->population.type = sc_builder_add_type(builder, &type);
        }
    }
    if (unnamed > 0) {
        sc_builder_note(
            builder,
            "The closing header is missing, so columns that appeared during the capture "
            "have no names and were left out: %zu.",
            unnamed);
    }
    return true;
}

static bool replay_changes(profile_reader *profile, sc_builder *builder) {
    const char *failure = sc_builder_failure(builder);
    for (size_t i = 0; i + 1 < profile->change_count && failure == NULL; i++) {
        change next = profile->changes[i];
        if (next.column == NEXT_FRAME) {
            sc_builder_advance(builder, 1);
        } else if (profile->columns[next.column].actor != NULL) {
            failure =
                sc_population_set(&profile->columns[next.column].population, builder, next.live);
        }
    }
    if (failure == NULL && sc_builder_trace(builder)->event_count == 0) {
        failure = "the profile counts no actors; capture it with csv.RecordActorCounts 1";
    }
    return failure == NULL ||
           sc_input_fail(profile->rows.input, 0, profile->rows.error, "%s", failure);
}

static bool read_profile(sc_input *input, const sc_load_options *options, sc_builder *builder,
                         sc_error *error) {
    sc_header header = find_header(sc_input_peek(input, SC_HEAD_BYTES));
    profile_reader profile = {0};
    sc_rows_init(&profile.rows, input, header.separator, header.lines_above, error);
    bool read =
        read_rows(&profile) && add_types(&profile, builder) && replay_changes(&profile, builder);
    if (read) {
        sc_population_conclude(builder, options);
        sc_note_cut(builder, input, profile.cut_line);
    }
    for (size_t i = 0; i < profile.column_count; i++) {
        free(profile.columns[i].name);
        sc_population_free(&profile.columns[i].population);
    }
    free(profile.columns);
    free(profile.changes);
    sc_rows_free(&profile.rows);
    return read;
}

const sc_importer sc_unreal_importer = {"Unreal CSV profile", false, recognises, read_profile};
