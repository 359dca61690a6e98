#include "import/importer.h"

#include <scenarios/loading.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The first that recognises the file reads it. */
static const sc_importer *const importers[] = {
    &sc_pbt_importer,    &sc_scenario_importer, &sc_event_log_importer,
    &sc_unreal_importer, &sc_counts_importer,
};

/* The file's name without its folder and its usual endings. The caller frees it. */
static char *name_of(const char *path) {
    static const char *const endings[] = {".gz", ".zst", ".csv", ".tsv", ".txt", ".ini", ".pbt"};
    const char *slash = strrchr(path, '/');
    sc_text name = sc_text_of(slash != NULL ? slash + 1 : path);
    for (size_t i = 0; i < SC_COUNT(endings); i++) {
        size_t length = strlen(endings[i]);
        if (name.length > length &&
            strncasecmp(name.start + name.length - length, endings[i], length) == 0) {
            name.length -= length;
        }
    }
    return sc_text_to_utf8(name);
}

static const sc_importer *choose(sc_input *input, const sc_load_options *options, sc_error *error) {
    sc_text head = sc_input_peek(input, SC_HEAD_BYTES);
    for (size_t i = 0; head.length > 0 && i < SC_COUNT(importers); i++) {
        if (importers[i]->recognises(head, options)) {
            return importers[i];
        }
    }
    sc_input_fail(input, 0, error,
                  head.length == 0
                      ? "the file is empty"
                      : "no known format: an event log has a header with frame, op, type and id; "
                        "live counts have one with the types; --column names others; a scenario "
                        "file has [type NAME] sections; and columns are separated by commas, "
                        "semicolons or tabs");
    return NULL;
}

sc_builder *sc_import_builder(const sc_input *input, const sc_load_options *options) {
    char *name = name_of(sc_input_path(input));
    const double fps = options->fps > 0 ? options->fps : SC_DEFAULT_FPS;
    sc_builder *builder = sc_builder_create(name, 1 / fps);
    free(name);
    return builder;
}

static bool import(const sc_importer *importer, sc_input *input, const sc_load_options *options,
                   sc_trace *trace, sc_error *error) {
    sc_builder *builder = sc_import_builder(input, options);
    const bool read = importer->read(input, options, builder, error);
    if (!read || sc_input_failure(input) != NULL) {
        sc_builder_destroy(builder);
        return false;
    }
    if (options->fps > 0) {
        sc_builder_outline(builder)->frame_seconds = 1 / options->fps;
        sc_builder_outline(builder)->rate_measured = false;
    }
    if (!sc_builder_finish(builder, trace, error)) {
        return sc_input_fail(input, 0, error, "%s", error->message);
    }
    if (!sc_trace_detect_loading(trace, error)) {
        sc_trace_free(trace);
        return sc_input_fail(input, 0, error, "%s", error->message);
    }
    return true;
}

bool sc_import(sc_input *input, const sc_load_options *options, sc_trace *trace,
               sc_load_result *result, sc_error *error) {
    const sc_importer *importer = choose(input, options, error);
    bool loaded = false;
    if (importer != NULL) {
        loaded = import(importer, input, options, trace, error);
    }
    if (sc_input_failure(input) != NULL &&
        strstr(error->message, sc_input_failure(input)) == NULL) {
        sc_input_fail(input, 0, error, "%s", sc_input_failure(input));
    }
    if (loaded) {
        *result = (sc_load_result){importer->format, importer->simulates};
    }
    return loaded;
}
