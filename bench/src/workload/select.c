#include "workload/select.h"

#include "system/message.h"

#include <scenarios/loading.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static bool set_loading(uint32_t frames, sc_outline *trace, sc_error *error) {
    if (trace->loading_declared) {
        return sc_outline_add_note(
            trace, "--loading is ignored, since the game's own marks come first.", error);
    }
    if (frames >= trace->frame_count) {
        return sc_fail(error, "--loading %" PRIu32 " leaves no play: there are %" PRIu32 " frames",
                       frames, trace->frame_count);
    }
    sc_outline_set_loading(trace, frames);
    return true;
}

bool pb_select_frames(const char *name, const pb_workload_request *request,
                      const sc_outline *outline, sc_selection *part) {
    const int64_t start = outline->first_frame;
    const int64_t end = start + outline->frame_count - 1;
    const int64_t first = request->has_frames ? MAX(request->first_frame, start) : start;
    const int64_t last = request->has_frames ? MIN(request->last_frame, end) : end;
    *part = (sc_selection){.first = (uint32_t)(first - start), .end = (uint32_t)(last - start + 1)};
    return first <= last ||
           pb_error("%s: --frames selects nothing: the %s are %" PRId64 " to %" PRId64, name,
                    outline->sliced ? "slices" : "frames", start, end);
}

static bool fail_unknown_type(const char *name, const sc_outline *outline, sc_error *error) {
    sc_string list = {0};
    uint32_t listed = 0;
    for (; listed < outline->type_count && list.length < 500; listed++) {
        sc_append_item(&list, ", ", "%.100s", outline->types[listed].name);
    }
    char *types = sc_string_finish(&list);
    sc_fail(error, "unknown type '%.100s'; the types are %s%s", name, types,
            listed < outline->type_count ? " and more, which `info --csv` lists" : "");
    free(types);
    return false;
}

static bool contains(const uint32_t *types, uint32_t count, uint32_t type) {
    for (uint32_t i = 0; i < count; i++) {
        if (types[i] == type) {
            return true;
        }
    }
    return false;
}

static bool find_types(pb_words names, const sc_outline *outline, uint32_t *types, uint32_t *count,
                       sc_error *error) {
    *count = 0;
    for (size_t i = 0; i < names.count; i++) {
        uint32_t type = 0;
        while (type < outline->type_count &&
               strcmp(outline->types[type].name, names.items[i]) != 0) {
            type++;
        }
        if (type == outline->type_count) {
            return fail_unknown_type(names.items[i], outline, error);
        }
        if (!contains(types, *count, type)) {
            types[(*count)++] = type;
        }
    }
    return true;
}

static bool note_selection(const pb_workload_request *request, sc_selection part,
                           sc_outline *outline, sc_error *error) {
    char frames[200];
    char types[80];
    snprintf(frames, sizeof frames, "Only %s %" PRId64 " to %" PRId64 " are kept.%s",
             outline->sliced ? "slices" : "frames", outline->first_frame + part.first,
             outline->first_frame + part.end - 1,
             part.first > 0 ? " Objects from before them are spawned in a loading frame in front."
                            : "");
    snprintf(types, sizeof types, "--type keeps %" PRIu32 " of the %" PRIu32 " types.",
             part.type_count, outline->type_count);
    if (request->has_frames && !sc_outline_add_note(outline, frames, error)) {
        return false;
    }
    return part.types == NULL || sc_outline_add_note(outline, types, error);
}

/* Completes `part` with the types, for which `types` has room. */
static bool apply_options(const pb_workload_request *request, sc_outline *outline, uint32_t *types,
                          sc_selection *part, sc_error *error) {
    if (request->has_loading && !set_loading(request->loading_frames, outline, error)) {
        return false;
    }
    if (!find_types(request->types, outline, types, &part->type_count, error)) {
        return false;
    }
    part->types = request->types.count > 0 ? types : NULL;
    return note_selection(request, *part, outline, error);
}

bool pb_workload_select(const char *name, const pb_workload_request *request,
                        pb_workload *workload) {
    sc_selection part;
    if (!pb_select_frames(name, request, workload->outline, &part)) {
        return false;
    }
    uint32_t *types = sc_alloc(request->types.count, sizeof *types);
    sc_error error;
    bool selected = apply_options(request, workload->outline, types, &part, &error);
    if (!selected) {
        pb_error("%s: %s", name, error.message);
    } else if (request->has_frames || part.types != NULL) {
        selected = pb_workload_keep(workload, part, NULL);
    }
    free(types);
    return selected;
}
