#include "import/log_records.h"

#include "import/log_text.h"
#include "import/number.h"

#include <scenarios/words.h>

#include <stdlib.h>

/* A record's fields. Reading one that is absent gives 0; a bad one fails the rows. */
typedef struct fields {
    sc_text text;
    sc_rows *rows;
} fields;

static bool find(fields from, const char *key, sc_text *value) {
    while (from.text.length > 0) {
        *value = sc_text_split(&from.text, "|");
        if (sc_text_is(sc_text_trim(sc_text_split(value, "=")), key)) {
            *value = sc_text_trim(*value);
            return true;
        }
    }
    *value = sc_text_of("");
    return false;
}

static void refuse(fields from, const char *key, sc_text value) {
    SC_ROWS_FAIL(from.rows, "in the poolbench column, '%.*s' is not a valid %s", SC_QUOTE(value),
                 key);
}

static int64_t whole(fields from, const char *key, int64_t least, int64_t most) {
    sc_text text;
    if (!find(from, key, &text)) {
        return 0;
    }
    int64_t value = 0;
    const char *fault = sc_parse_whole(text, &value);
    if (fault != NULL || value < least || value > most) {
        refuse(from, key, text);
        return 0;
    }
    return value;
}

static uint32_t count(fields from, const char *key, uint32_t most) {
    return (uint32_t)whole(from, key, 0, most);
}

static double real(fields from, const char *key, double least, double most) {
    sc_text text;
    if (!find(from, key, &text)) {
        return 0;
    }
    double value = 0;
    const bool is_number = sc_parse_real(text, &value);
    if (!is_number || value < least || value > most) {
        refuse(from, key, text);
        return 0;
    }
    return value;
}

static unsigned word(fields from, const char *key, sc_text text, const char *const *words) {
    int index = sc_text_among(text, words);
    if (index < 0) {
        refuse(from, key, text);
        return 0;
    }
    return (unsigned)index;
}

static unsigned word_field(fields from, const char *key, const char *const *words,
                           unsigned absent) {
    sc_text text;
    return find(from, key, &text) ? word(from, key, text, words) : absent;
}

static char *text_field(fields from, const char *key) {
    sc_text text;
    if (!find(from, key, &text)) {
        return NULL;
    }
    return sc_log_unescape(text);
}

static void read_log(sc_log_records *records, fields from, sc_timeline *timeline, bool fps_given) {
    uint32_t version = count(from, "version", UINT32_MAX);
    if (version > SC_LOG_VERSION) {
        SC_ROWS_FAIL(from.rows,
                     "the log has version %u, newer than the %d that this poolbench reads", version,
                     SC_LOG_VERSION);
        return;
    }
    if (timeline->started) {
        records->events = UINT32_MAX; /* rows were sorted or joined */
        records->has_totals = true;
    } else {
        sc_text text;
        records->has_totals = !timeline->is_time && find(from, "events", &text);
        records->events = count(from, "events", SC_MAX_EVENTS);
        records->frames = count(from, "frames", SC_MAX_FRAMES);
        records->threads = count(from, "threads", SC_MAX_THREADS);
        records->parallel = count(from, "parallel", 1);
        if (records->has_totals) {
            sc_timeline_start(
                timeline, whole(from, "first_frame", -SC_MAX_FRAME_NUMBER, SC_MAX_FRAME_NUMBER));
        }
    }
    records->origin = (sc_origin)word_field(from, "origin", sc_origin_words, SC_ORIGIN_NATIVE);
    sc_outline *outline = sc_builder_outline(timeline->builder);
    outline->lower_bound = count(from, "lower_bound", 1);
    double fps = real(from, "fps", 1 / SC_MAX_FRAME_SECONDS, 1 / SC_MIN_FRAME_SECONDS);
    double seconds =
        fps > 0 ? 1 / fps : real(from, "frame_seconds", SC_MIN_FRAME_SECONDS, SC_MAX_FRAME_SECONDS);
    if (seconds > 0 && !fps_given && !(timeline->is_time && timeline->started)) {
        outline->frame_seconds = seconds;
    }
}

static void read_type(sc_log_records *records, fields from) {
    sc_type type = {0};
    type.name = text_field(from, "name");
    type.site = text_field(from, "site");
    type.size = count(from, "size", UINT32_MAX);
    type.prewarm = count(from, "prewarm", UINT32_MAX);
    type.cap = count(from, "cap", UINT32_MAX);
    type.origin = (sc_origin)word_field(from, "origin", sc_origin_words, records->origin);
    type.cost_ns = real(from, "cost_ns", 0, SC_MAX_COST_NS);
    sc_text traits;
    find(from, "traits", &traits);
    while (traits.length > 0) {
        type.traits |= 1U << word(from, "trait", sc_text_split(&traits, "+"), sc_trait_words);
    }
    if (type.name == NULL || type.name[0] == '\0') {
        refuse(from, "name", sc_text_of(""));
    }
    uint32_t earlier;
    /* A game that makes a pool again for each level declares it again. */
    if (type.name == NULL || !sc_builder_find_type(records->waiting, type.name, &earlier)) {
        sc_builder_add_type(records->waiting, &type);
    }
    free(type.name);
    free(type.site);
}

static void read_marker(sc_log_records *records, fields from) {
    sc_marker marker;
    marker.kind = (sc_marker_kind)word_field(from, "kind", sc_marker_words, SC_MARKER_LOADING);
    marker.frame = count(from, "frame", SC_MAX_FRAMES);
    marker.frames = count(from, "frames", SC_MAX_FRAMES);
    marker.type = count(from, "type", UINT32_MAX);
    marker.count = count(from, "count", UINT32_MAX);
    marker.event = count(from, "event", SC_MAX_EVENTS);
    sc_builder_add_marker(records->waiting, marker);
}

bool sc_log_records_read(sc_log_records *records, sc_text record, sc_rows *rows,
                         sc_timeline *timeline, bool fps_given) {
    if (records->waiting == NULL) {
        records->waiting = sc_builder_create("", 1);
    }
    sc_text kind = sc_text_trim(sc_text_split(&record, "|"));
    fields from = {record, rows};
    if (sc_text_is(kind, "log")) {
        read_log(records, from, timeline, fps_given);
    } else if (sc_text_is(kind, "type")) {
        read_type(records, from);
    } else if (sc_text_is(kind, "marker")) {
        read_marker(records, from);
    } else if (sc_text_is(kind, "note")) {
        char *text = text_field(from, "text");
        sc_builder_note(timeline->builder, "%s", text != NULL ? text : "");
        free(text);
    } else {
        refuse(from, "record", kind);
    }
    const char *failure = sc_builder_failure(records->waiting);
    return failure != NULL ? SC_ROWS_FAIL(rows, "%s", failure) : !rows->failed;
}

bool sc_log_records_intact(const sc_log_records *records, sc_builder *builder) {
    const sc_outline *outline = sc_builder_outline(builder);
    return records->has_totals && records->events == sc_builder_event_count(builder) &&
           records->frames >= outline->frame_count;
}

/* Gives the index of the declared type in the log, adding it if it has no events. What the rows
 * show wins over the declaration. */
static uint32_t merge(sc_builder *builder, sc_type *declared, char *label) {
    uint32_t index;
    if (!sc_builder_find_type(builder, label, &index)) {
        return sc_builder_add_type(builder, &(sc_type){.name = label});
    }
    const sc_type *logged = &sc_builder_outline(builder)->types[index];
    declared->size = logged->size != 0 ? logged->size : declared->size;
    declared->traits |= logged->traits;
    return index;
}

static void apply_types(const sc_outline *waiting, sc_builder *builder) {
    uint32_t *indices = sc_alloc(waiting->type_count, sizeof *indices);
    for (uint32_t i = 0; i < waiting->type_count; i++) {
        char *label = sc_log_label(waiting->types[i].name);
        indices[i] = merge(builder, &waiting->types[i], label);
        free(label);
    }
    sc_builder_redeclare(builder, indices, waiting->types, waiting->type_count);
    free(indices);
}

void sc_log_records_apply(const sc_log_records *records, sc_builder *builder) {
    if (records->waiting == NULL) {
        return;
    }
    sc_outline *outline = sc_builder_outline(builder);
    const sc_outline *waiting = sc_builder_outline(records->waiting);
    for (uint32_t i = 0; i < outline->type_count; i++) {
        outline->types[i].origin = records->origin;
    }
    if (sc_log_records_intact(records, builder)) {
        sc_builder_advance(builder, records->frames - outline->frame_count);
        outline->parallel = records->parallel;
        outline->loading_known = true;
        if (records->threads > outline->thread_count) {
            outline->thread_count = records->threads;
        }
        for (uint32_t i = 0; i < waiting->marker_count; i++) {
            sc_builder_add_marker(builder, waiting->markers[i]);
        }
    } else if (records->has_totals || waiting->marker_count > 0) {
        sc_builder_note(builder, "The rows are no longer those that `poolbench convert` wrote, so "
                                 "the log's markers were left out.");
    }
    apply_types(waiting, builder);
}

void sc_log_records_free(sc_log_records *records) {
    sc_builder_destroy(records->waiting);
}
