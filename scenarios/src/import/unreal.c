/* Unreal's CSV profiler: a row a frame, with an ActorCount/<Class> column for each class. A column
 * joins the rows when its statistic first appears, and only a second header at the end names it, so
 * every column that has no name yet is kept. */
#include "import/columns.h"
#include "import/notes.h"
#include "import/number.h"
#include "import/population.h"

#include <stdlib.h>

typedef struct profile_reader {
    sc_rows rows;
    sc_populations table;
    size_t total, frame_time; /* their columns, or SC_NO_COLUMN */
    uint32_t frames, timed_frames;
    double milliseconds;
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
                (sc_text_starts(cell, prefix) ||
                 (first && sc_text_equal(cell, sc_text_of("EVENTS"))))) {
                return (sc_header){1, *mark, above};
            }
        }
    }
    return (sc_header){0};
}

static bool recognises(sc_text head, const sc_load_options *options) {
    (void)options;
    return find_header(head).score > 0;
}

static bool read_header(profile_reader *profile) {
    sc_rows *rows = &profile->rows;
    for (size_t i = 0; i < rows->filled; i++) {
        sc_population *column = &profile->table.columns[i];
        char *name = sc_text_to_utf8(rows->cells[i]);
        if (column->heading != NULL) {
            bool same = sc_text_is(sc_text_of(name), column->heading);
            free(name);
            if (!same) {
                return SC_ROWS_FAIL(rows, "this header and the first disagree on column %zu",
                                    i + 1);
            }
            continue;
        }
        column->heading = name;
        sc_text actor = sc_text_of(name);
        if (sc_text_is(actor, "FrameTime")) {
            profile->frame_time = i;
        } else if (sc_text_is(actor, "ActorCount/TotalActorCount")) {
            profile->total = i;
        } else if (sc_text_take(&actor, prefix)) {
            column->name = actor.start;
        }
    }
    return true;
}

static bool is_header(const profile_reader *profile) {
    for (size_t i = 0; i < 2 && i < profile->table.count; i++) {
        const char *name = profile->table.columns[i].heading;
        if (name != NULL && !sc_text_is(sc_rows_cell(&profile->rows, i), name)) {
            return false;
        }
    }
    return true;
}

static bool read_frame(profile_reader *profile) {
    sc_rows *rows = &profile->rows;
    profile->frames++;
    if (profile->frames > SC_MAX_FRAMES) {
        return SC_ROWS_FAIL(rows, "more frames than the limit of %d", SC_MAX_FRAMES);
    }
    if (!sc_populations_advance(&profile->table, profile->frames > 1)) {
        return false;
    }
    for (size_t i = 0; i < rows->filled; i++) {
        const sc_population *column = &profile->table.columns[i];
        const bool may_count =
            column->heading == NULL || column->name != NULL || i == profile->total;
        if (!may_count || rows->cells[i].length == 0) {
            continue;
        }
        if (!sc_populations_take(&profile->table, i, rows->cells[i])) {
            return false;
        }
    }
    double milliseconds;
    if (sc_parse_real(sc_rows_cell(rows, profile->frame_time), &milliseconds) && milliseconds > 0) {
        profile->milliseconds += milliseconds;
        profile->timed_frames++;
    }
    return true;
}

/* The last row is "[key],value" pairs. An event in brackets would have a number after it. */
static bool is_metadata(const sc_rows *rows) {
    sc_text key = rows->cells[0];
    double number;
    return sc_text_is(key, "[HasHeaderRowAtEnd]") ||
           (sc_text_starts(key, "[") && !sc_parse_real(sc_rows_cell(rows, 1), &number));
}

static bool read_whole_row(profile_reader *profile) {
    const bool header = is_header(profile);
    sc_populations_widen(&profile->table, profile->rows.filled);
    return header ? read_header(profile) : read_frame(profile);
}

static bool read_rows(profile_reader *profile) {
    sc_rows *rows = &profile->rows;
    size_t previous_filled = 0;
    while (sc_rows_next(rows)) {
        if (sc_rows_is_remark(rows) || is_metadata(rows)) {
            continue;
        }
        if (rows->cut || (!rows->ended && rows->filled < previous_filled)) {
            profile->cut_line = rows->line;
        } else if (!read_whole_row(profile)) {
            return false;
        }
        previous_filled = rows->filled;
    }
    /* The metadata's command line has quotes that are not escaped, and may seem never to end. */
    return !rows->failed ||
           (rows->count > 1 && rows->lines_read - rows->line <= 2 && is_metadata(rows));
}

static void describe(const profile_reader *profile, sc_builder *builder) {
    size_t unnamed = 0;
    for (size_t i = 0; i < profile->table.count; i++) {
        unnamed += profile->table.columns[i].heading == NULL;
    }
    if (unnamed > 0) {
        sc_builder_note(
            builder,
            "The closing header is missing, so columns that appeared during the capture "
            "have no names and were left out: %zu.",
            unnamed);
    }
    sc_builder_note(builder,
                    "Unreal counts a destroyed actor until garbage is collected, by default "
                    "once a minute, so a peak may be far above what was live. Capture with "
                    "gc.CollectGarbageEveryFrame 1 for true peaks.");
    sc_outline *outline = sc_builder_outline(builder);
    const double seconds =
        profile->timed_frames > 0 ? profile->milliseconds / 1e3 / profile->timed_frames : 0;
    if (seconds >= SC_MIN_FRAME_SECONDS && seconds <= SC_MAX_FRAME_SECONDS) {
        outline->frame_seconds = seconds;
        outline->rate_measured = true;
    }
    sc_note_cut(builder, profile->rows.input, profile->cut_line);
}

static bool make_trace(profile_reader *profile, const sc_load_options *options,
                       sc_builder *builder) {
    sc_populations *table = &profile->table;
    /* In a frame in which no world ticked, every count is written as 0. */
    const bool has_total = profile->total < table->count &&
                           table->columns[profile->total].bad_line == 0 &&
                           table->columns[profile->total].numbers > 0;
    if (!sc_populations_build(table, has_total ? profile->total : SIZE_MAX, SC_ORIGIN_ENGINE,
                              options, builder)) {
        return false;
    }
    if (sc_builder_event_count(builder) == 0) {
        return sc_input_fail(
            profile->rows.input, 0, profile->rows.error,
            "the profile counts no actors; capture it with csv.RecordActorCounts 1");
    }
    describe(profile, builder);
    return true;
}

static bool read_profile(sc_input *input, const sc_load_options *options, sc_builder *builder,
                         sc_error *error) {
    sc_header header = find_header(sc_input_peek(input, SC_HEAD_BYTES));
    profile_reader profile = {
        .table.rows = &profile.rows, .total = SC_NO_COLUMN, .frame_time = SC_NO_COLUMN};
    sc_rows_init(&profile.rows, input, header.separator, header.lines_above, error);
    bool read = read_rows(&profile);
    if (read) {
        read = make_trace(&profile, options, builder);
    }
    sc_populations_free(&profile.table);
    sc_rows_free(&profile.rows);
    return read;
}

const sc_importer sc_unreal_importer = {"Unreal CSV profile", false, recognises, read_profile};
