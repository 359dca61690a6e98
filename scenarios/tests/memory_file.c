#include "memory_file.h"

#include "loading_help.h"

#include <string.h>

static sc_trace must_load(FILE *file) {
    sc_trace trace;
    sc_error error;
    if (!load_file(file, "sample", (sc_load_options){0}, &trace, &error)) {
        fail_msg("%s", error.message);
    }
    return trace;
}

bool load_memory(const void *bytes, size_t length, sc_trace *trace, sc_error *error) {
    return load_file(fmemopen((void *)bytes, length, "rb"), "sample", (sc_load_options){0}, trace,
                     error);
}

sc_trace must_load_memory(const void *bytes, size_t length) {
    return must_load(fmemopen((void *)bytes, length, "rb"));
}

sc_trace must_load_sample(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", TEST_DATA_DIR, name);
    return must_load(fopen(path, "rb"));
}

void assert_memory_refused(const void *bytes, size_t length, const char *cause) {
    sc_trace trace;
    sc_error error;
    assert_false(load_memory(bytes, length, &trace, &error));
    if (strstr(error.message, cause) == NULL) {
        fail_msg("'%s' does not mention '%s'", error.message, cause);
    }
}

bool notes_mention(const sc_trace *trace, const char *text) {
    for (uint32_t i = 0; i < trace->outline.note_count; i++) {
        if (strstr(trace->outline.notes[i], text) != NULL) {
            return true;
        }
    }
    return false;
}
