#include "loading_help.h"

bool load_file(FILE *file, const char *path, sc_load_options options, sc_trace *trace,
               sc_error *error) {
    assert_non_null(file);
    *trace = (sc_trace){0};
    sc_stream *stream = sc_stream_open(file, path, &options, NULL, error);
    bool loaded = false;
    if (stream != NULL) {
        loaded = sc_stream_finish(stream, trace, error);
    }
    fclose(file);
    return loaded;
}

static bool load_from(const void *bytes, size_t size, sc_load_options options, sc_trace *trace,
                      sc_error *error) {
    return load_file(fmemopen((void *)bytes, size, "rb"), "in.csv", options, trace, error);
}

sc_trace load_bytes(const void *bytes, size_t size, sc_load_options options) {
    sc_trace trace;
    sc_error error;
    if (!load_from(bytes, size, options, &trace, &error)) {
        fail_msg("%s, for:\n%.*s", error.message, size < 400 ? (int)size : 400,
                 (const char *)bytes);
    }
    return trace;
}

sc_trace load_text(const char *text) {
    return load_bytes(text, strlen(text), (sc_load_options){0});
}

sc_trace load_data_file(const char *name) {
    char path[4096];
    char bytes[8192];
    snprintf(path, sizeof path, "%s/%s", TEST_DATA_DIR, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    assert_true(size < sizeof bytes);
    return load_bytes(bytes, size, (sc_load_options){0});
}

void assert_bytes_refused(const void *bytes, size_t size, const char *part) {
    sc_trace trace;
    sc_error error;
    if (load_from(bytes, size, (sc_load_options){0}, &trace, &error)) {
        fail_msg("loaded, but should fail with '%s'", part);
    }
    if (strstr(error.message, part) == NULL) {
        fail_msg("'%s' lacks '%s'", error.message, part);
    }
    assert_null(trace.events);
}

void assert_refused(const char *text, const char *part) {
    assert_bytes_refused(text, strlen(text), part);
}

void assert_types(sc_trace trace, const char *expected) {
    char text[1024] = "";
    for (uint32_t i = 0; i < trace.outline.type_count; i++) {
        const sc_type *type = &trace.outline.types[i];
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s %u %u %u %u;", type->name, type->size,
                 (unsigned)type->spawns, (unsigned)type->despawns, type->peak_live);
    }
    sc_trace_free(&trace);
    assert_string_equal(text, expected);
}

bool has_note(const sc_trace *trace, const char *part) {
    for (uint32_t i = 0; i < trace->outline.note_count; i++) {
        if (strstr(trace->outline.notes[i], part) != NULL) {
            return true;
        }
    }
    return false;
}

uint32_t count_markers(const sc_trace *trace, sc_marker_kind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < trace->outline.marker_count; i++) {
        count += trace->outline.markers[i].kind == kind;
    }
    return count;
}

static void assert_same_type(const sc_type *actual, const sc_type *expected) {
    assert_string_equal(actual->name, expected->name);
    assert_string_equal(actual->site != NULL ? actual->site : "(none)",
                        expected->site != NULL ? expected->site : "(none)");
    assert_int_equal(actual->size, expected->size);
    assert_int_equal(actual->prewarm, expected->prewarm);
    assert_int_equal(actual->cap, expected->cap);
    assert_int_equal(actual->traits, expected->traits);
    assert_int_equal(actual->origin, expected->origin);
    assert_true(actual->cost_ns == expected->cost_ns);
    assert_int_equal(actual->peak_live, expected->peak_live);
}

void assert_same_trace(const sc_trace *actual, const sc_trace *expected) {
    assert_true(actual->outline.frame_seconds == expected->outline.frame_seconds);
    assert_int_equal(actual->outline.first_frame, expected->outline.first_frame);
    assert_int_equal(actual->outline.thread_count, expected->outline.thread_count);
    assert_int_equal(actual->outline.parallel, expected->outline.parallel);
    assert_int_equal(actual->outline.lower_bound, expected->outline.lower_bound);
    assert_int_equal(actual->outline.type_count, expected->outline.type_count);
    assert_int_equal(actual->event_count, expected->event_count);
    assert_int_equal(actual->outline.frame_count, expected->outline.frame_count);
    assert_int_equal(actual->outline.marker_count, expected->outline.marker_count);
    assert_int_equal(actual->outline.note_count, expected->outline.note_count);
    assert_int_equal(sc_trace_hash(actual), sc_trace_hash(expected));
    for (uint32_t i = 0; i < expected->outline.type_count; i++) {
        assert_same_type(&actual->outline.types[i], &expected->outline.types[i]);
    }
    for (uint32_t i = 0; i < expected->outline.marker_count; i++) {
        assert_memory_equal(&actual->outline.markers[i], &expected->outline.markers[i],
                            sizeof(sc_marker));
    }
    for (uint32_t i = 0; i < expected->outline.note_count; i++) {
        assert_string_equal(actual->outline.notes[i], expected->outline.notes[i]);
    }
}

sc_trace finish_trace(sc_builder *builder) {
    sc_trace trace;
    sc_error error;
    if (!sc_builder_finish(builder, &trace, &error)) {
        fail_msg("%s", error.message);
    }
    return trace;
}
