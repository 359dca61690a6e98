/* An event log: a table of frame, op, type, id, and perhaps size and thread. */

#include "import/event_queue.h"
#include "import/importer.h"
#include "import/log_records.h"
#include "import/notes.h"
#include "import/number.h"
#include "text/name_table.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct log_reader {
    sc_rows rows;
    sc_columns columns;
    size_t needed_cells;
    sc_timeline timeline;
    sc_log_records records;
    sc_builder *builder;
    sc_outline *outline;
    const sc_load_options *options;

    sc_event_queue queue;
    sc_name_table types; /* by the file's own bytes */
    sc_name_table threads;

    size_t previous_cells;
    size_t previous_last_length;
    uint64_t resized_line, cut_line;
    uint32_t resized_type;
} log_reader;

static int score_header(unsigned roles, size_t columns) {
    (void)columns;
    int score = __builtin_popcount(roles & (1 << SC_ROLE_OP | 1 << SC_ROLE_TYPE | 1 << SC_ROLE_ID));
    return score < 2 ? 0 : score + ((roles & (1 << SC_ROLE_FRAME | 1 << SC_ROLE_TIME)) != 0);
}

static bool recognises(sc_text head, const sc_load_options *options) {
    return sc_header_find(head, options, score_header).score > 0;
}

static sc_text cell(const log_reader *log, sc_role role) {
    return sc_rows_cell(&log->rows, log->columns.of[role]);
}

/* A log that was appended to may change its columns. */
static bool take_header(log_reader *log) {
    if (!sc_columns_read(&log->columns, &log->rows, SC_ROLE_RECORD)) {
        return false;
    }
    const sc_timeline timeline = sc_timeline_of(&log->columns, log->builder);
    if (log->timeline.started && (timeline.is_time != log->timeline.is_time ||
                                  timeline.unit_seconds != log->timeline.unit_seconds)) {
        return SC_ROWS_FAIL(&log->rows, "this header counts time in another way than the first");
    }
    log->timeline = log->timeline.started ? log->timeline : timeline;
    log->timeline.column = timeline.column;
    log->needed_cells = 0;
    const sc_role needed[] = {SC_ROLE_FRAME, SC_ROLE_OP, SC_ROLE_TYPE, SC_ROLE_ID};
    for (size_t i = 0; i < SC_COUNT(needed); i++) {
        size_t column = i == 0 ? log->timeline.column : log->columns.of[needed[i]];
        if (column == SC_NO_COLUMN) {
            return SC_ROWS_FAIL(&log->rows,
                                "the header has no '%s' column; an event log needs frame (or "
                                "time), op, type and id, and --column %s=HEADING names one",
                                sc_role_name(needed[i]), sc_role_name(needed[i]));
        }
        log->needed_cells = column >= log->needed_cells ? column + 1 : log->needed_cells;
    }
    log->previous_cells = log->needed_cells;
    return true;
}

static bool read_header(log_reader *log) {
    if (!sc_read_header_row(&log->rows, log->options)) {
        return false;
    }
    return take_header(log);
}

static bool is_header(log_reader *log) {
    sc_rename_columns(&log->rows, log->options);
    unsigned roles = 0;
    for (size_t i = 0; i < log->rows.count; i++) {
        roles |= 1U << sc_column_named(log->rows.cells[i])->role;
    }
    return (roles & 1 << SC_ROLE_OP) != 0 && score_header(roles, log->rows.count) > 0;
}

static sc_operation operation_of(sc_text text) {
    return sc_text_equal(text, (sc_text){"spawn", 5})     ? SC_SPAWN
           : sc_text_equal(text, (sc_text){"despawn", 7}) ? SC_DESPAWN
                                                          : sc_operation_named(text);
}

static bool read_size(log_reader *log, sc_operation op, uint32_t *size) {
    sc_text text = cell(log, SC_ROLE_SIZE);
    int64_t value = 0;
    const char *fault = text.length > 0 ? sc_parse_whole(text, &value) : NULL;
    if (fault == NULL && (value < 0 || value > UINT32_MAX)) {
        fault = value < 0 ? "is negative" : "passes the limit of 4 GiB";
    }
    if (fault == NULL && value == 0 && text.length > 0 && op == SC_SPAWN) {
        fault = "is zero; leave it empty if it is not known";
    }
    *size = (uint32_t)value;
    if (fault != NULL) {
        return SC_ROWS_FAIL(&log->rows, "the size '%.*s' %s", SC_QUOTE(text), fault);
    }
    return true;
}

static void add_thread(log_reader *log, sc_text name) {
    sc_name_table_add(&log->threads, name, log->threads.count);
}

/* pandas and spreadsheets may save the thread 1 as 1.0, in a file whose records still call it 1. */
static sc_text without_zero_fraction(sc_text name) {
    sc_text fraction = name;
    const sc_text whole = sc_text_split(&fraction, ".,");
    while (sc_text_starts(fraction, "0")) {
        fraction = (sc_text){fraction.start + 1, fraction.length - 1};
    }
    int64_t number;
    const bool is_whole = fraction.length == 0 && sc_parse_whole(name, &number) == NULL;
    return is_whole ? whole : name;
}

static bool read_thread(log_reader *log, uint32_t *thread) {
    sc_text name = cell(log, SC_ROLE_THREAD);
    *thread = 0;
    if (name.length == 0 || sc_name_table_find(&log->threads, name, thread)) {
        return true;
    }
    name = without_zero_fraction(name);
    if (sc_name_table_find(&log->threads, name, thread)) {
        return true;
    }
    if (name.length > 1000) {
        return SC_ROWS_FAIL(&log->rows, "a thread's name is over 1000 bytes");
    }
    *thread = log->threads.count;
    add_thread(log, name);
    return true;
}

static bool add_type(log_reader *log, sc_text name, uint32_t size, uint32_t *type) {
    sc_type added = {.name = sc_text_to_utf8(name), .size = size};
    if (!sc_builder_find_type(log->builder, added.name, type)) {
        *type = sc_builder_add_type(log->builder, &added);
    }
    free(added.name);
    sc_name_table_add(&log->types, name, *type);
    const char *failure = sc_builder_failure(log->builder);
    if (failure != NULL) {
        return SC_ROWS_FAIL(&log->rows, "%s", failure);
    }
    return true;
}

static bool read_type(log_reader *log, sc_operation op, uint32_t size, uint32_t *type) {
    sc_text name = cell(log, SC_ROLE_TYPE);
    *type = SC_MAX_TYPES;
    const bool is_known = sc_name_table_find(&log->types, name, type);
    if (!is_known && op == SC_SPAWN && !add_type(log, name, size, type)) {
        return false;
    }
    if (op == SC_SPAWN && size != 0 && size != log->outline->types[*type].size) {
        uint32_t *known = &log->outline->types[*type].size;
        if (*known != 0 && log->resized_line == 0) {
            log->resized_line = log->rows.line;
            log->resized_type = *type;
        }
        *known = size > *known ? size : *known;
    }
    return true;
}

static bool read_record(log_reader *log) {
    if (!sc_log_records_read(&log->records, cell(log, SC_ROLE_RECORD), &log->rows, &log->timeline,
                             log->options->fps > 0)) {
        return false;
    }
    while (log->threads.count < log->records.threads) {
        char name[16];
        snprintf(name, sizeof name, "%" PRIu32, log->threads.count);
        add_thread(log, sc_text_of(name));
    }
    return true;
}

/* A row without a known op is passed over if it is a remark, the header again, or only a record. */
static bool read_other_row(log_reader *log) {
    sc_text op = cell(log, SC_ROLE_OP);
    if (sc_rows_is_remark(&log->rows)) {
        return true;
    }
    if (is_header(log)) {
        return take_header(log);
    }
    if (op.length == 0 && cell(log, SC_ROLE_ID).length == 0 &&
        cell(log, SC_ROLE_RECORD).length > 0) {
        return read_record(log);
    }
    if (log->rows.count < log->needed_cells) {
        return SC_ROWS_FAIL(&log->rows, "the row has %zu of the header's %zu columns",
                            log->rows.count, log->columns.count);
    }
    if (!sc_rows_fit(&log->rows, log->columns.count)) {
        return false;
    }
    return SC_ROWS_FAIL(&log->rows,
                        "the op '%.*s' is none of spawn, despawn, get, return, alloc, free, create "
                        "and destroy",
                        SC_QUOTE(op));
}

static bool read_event(log_reader *log, sc_operation op) {
    sc_logged_event event = {.line = log->rows.line, .despawn = op == SC_DESPAWN};
    if (!sc_timeline_follow(&log->timeline, &log->rows, &event.frames_passed)) {
        return false;
    }
    uint32_t size;
    if (!read_size(log, op, &size)) {
        return false;
    }
    if (!read_thread(log, &event.thread)) {
        return false;
    }
    if (!read_type(log, op, size, &event.type)) {
        return false;
    }
    return sc_event_queue_add(&log->queue, event, cell(log, SC_ROLE_ID));
}

static bool read_row(log_reader *log) {
    sc_rows *rows = &log->rows;
    sc_operation op = operation_of(cell(log, SC_ROLE_OP));
    if (op == SC_NO_OPERATION) {
        return read_other_row(log);
    }
    if (!sc_rows_fit(rows, log->columns.count)) {
        return false;
    }
    if (cell(log, SC_ROLE_RECORD).length > 0 && !read_record(log)) {
        return false;
    }
    if (cell(log, SC_ROLE_TYPE).length == 0 || cell(log, SC_ROLE_ID).length == 0) {
        return SC_ROWS_FAIL(rows, "the row has no %s",
                            cell(log, SC_ROLE_TYPE).length == 0 ? "type" : "id");
    }
    if (!read_event(log, op)) {
        return false;
    }
    log->previous_cells = rows->count;
    log->previous_last_length = rows->cells[rows->count - 1].length;
    return true;
}

static bool starts_a_known(const sc_name_table *names, sc_text text) {
    uint32_t index;
    return !sc_name_table_find(names, text, &index) && sc_name_table_continues(names, text);
}

/* Whether a last row without a line ending lacks cells, or its last cell is the start of another.
 */
static bool looks_cut(const log_reader *log) {
    const sc_rows *rows = &log->rows;
    if (rows->cut || rows->count < log->previous_cells) {
        return rows->cut || !sc_rows_is_remark(rows);
    }
    size_t column = rows->count - 1;
    sc_text last = rows->cells[column];
    uint32_t type;
    if (column == log->columns.of[SC_ROLE_SIZE] &&
        sc_name_table_find(&log->types, cell(log, SC_ROLE_TYPE), &type)) {
        char size[16];
        int length = snprintf(size, sizeof size, "%" PRIu32, log->outline->types[type].size);
        bool expected = last.length > 0 || (log->previous_last_length > 0 &&
                                            operation_of(cell(log, SC_ROLE_OP)) == SC_SPAWN);
        return expected && last.length < (size_t)length &&
               memcmp(size, last.start, last.length) == 0;
    }
    return (column == log->columns.of[SC_ROLE_TYPE] && starts_a_known(&log->types, last)) ||
           (column == log->columns.of[SC_ROLE_THREAD] && starts_a_known(&log->threads, last)) ||
           (column == log->columns.of[SC_ROLE_OP] && operation_of(last) == SC_NO_OPERATION);
}

/* Whether a last row that could not be read is explained by a cut in its id or frame. */
static bool failed_by_cut(const log_reader *log, size_t previous_length) {
    const sc_rows *rows = &log->rows;
    size_t column = rows->count - 1;
    return sc_builder_failure(log->builder) == NULL &&
           rows->cells[column].length < previous_length &&
           (column == log->columns.of[SC_ROLE_ID] || column == log->timeline.column);
}

static bool read_unended_row(log_reader *log) {
    size_t previous_length = log->previous_last_length;
    if (!sc_event_queue_flush(&log->queue)) {
        return false;
    }
    if (looks_cut(log)) {
        log->cut_line = log->rows.line;
        return true;
    }
    bool read = read_row(log);
    if (read) {
        read = sc_event_queue_flush(&log->queue);
    }
    if (!read && failed_by_cut(log, previous_length)) {
        log->cut_line = log->rows.line;
        return true;
    }
    return read;
}

static bool read_rows(log_reader *log) {
    if (!read_header(log)) {
        return false;
    }
    while (sc_rows_next(&log->rows)) {
        if (!log->rows.ended) {
            return read_unended_row(log);
        }
        read_row(log);
    }
    /* Flushed after a failure too: a fault in an earlier row is the one to report. */
    if (sc_builder_failure(log->builder) == NULL) {
        sc_event_queue_flush(&log->queue);
    }
    return !log->rows.failed;
}

static void note_oddities(const log_reader *log) {
    sc_note_cut(log->builder, log->rows.input, log->cut_line);
    if (log->queue.unknown_despawns > 0) {
        sc_builder_note(log->builder,
                        "Skipped %" PRIu64 " despawn%s of unknown ids, the first on line %" PRIu64
                        ". The log may start mid-game; objects from before it are not counted.",
                        log->queue.unknown_despawns, log->queue.unknown_despawns == 1 ? "" : "s",
                        log->queue.first_unknown_line);
    }
    if (log->resized_line != 0) {
        sc_builder_note(log->builder,
                        "A type's size varies, first that of '%.100s' on line %" PRIu64
                        ". Each type takes its largest size.",
                        log->outline->types[log->resized_type].name, log->resized_line);
    }
    sc_timeline_note(&log->timeline);
    if (!sc_log_records_intact(&log->records, log->builder)) {
        sc_note_similar_names(log->builder);
    }
}

static bool conclude(log_reader *log, const sc_load_options *options, sc_error *error) {
    if (sc_builder_event_count(log->builder) == 0 &&
        !sc_log_records_intact(&log->records, log->builder)) {
        return sc_input_fail(log->rows.input, 0, error, "the log has no spawns");
    }
    note_oddities(log);
    sc_log_records_apply(&log->records, log->builder);
    sc_assume_sizes(log->builder, options);
    return true;
}

static bool read_log(sc_input *input, const sc_load_options *options, sc_builder *builder,
                     sc_error *error) {
    sc_header header = sc_header_find(sc_input_peek(input, SC_HEAD_BYTES), options, score_header);
    log_reader log = {
        .builder = builder, .outline = sc_builder_outline(builder), .options = options};
    sc_rows_init(&log.rows, input, header.separator, header.lines_above, error);
    log.queue.builder = builder;
    log.queue.rows = &log.rows;
    bool read = read_rows(&log);
    sc_event_queue_free(&log.queue);
    if (read) {
        read = conclude(&log, options, error);
    }
    sc_name_table_free(&log.types);
    sc_name_table_free(&log.threads);
    sc_log_records_free(&log.records);
    sc_rows_free(&log.rows);
    return read;
}

const sc_importer sc_event_log_importer = {"event log", false, recognises, read_log};
