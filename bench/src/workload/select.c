#include "workload/select.h"

#include "system/message.h"

#include <scenarios/loading.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool replace(sc_trace *trace, sc_trace *part, const char *note, sc_error *error) {
    sc_trace_free(trace);
    *trace = *part;
    return sc_trace_add_note(trace, note, error);
}

static bool set_loading(uint32_t frames, sc_trace *trace, sc_error *error) {
    if (frames >= trace->frame_count) {
        return sc_fail(error, "--loading %" PRIu32 " leaves no play: there are %" PRIu32 " frames",
                       frames, trace->frame_count);
    }
    return sc_trace_set_loading(trace, frames, error);
}

static bool select_frames(const pb_workload_request *request, sc_trace *trace, sc_error *error) {
    int64_t start = trace->first_frame;
    int64_t end = start + trace->frame_count - 1;
    int64_t first = request->first_frame > start ? request->first_frame : start;
    int64_t last = request->last_frame < end ? request->last_frame : end;
    if (first > last) {
        return sc_fail(error, "--frames selects nothing: the frames are %" PRId64 " to %" PRId64,
                       start, end);
    }
    char note[200];
    snprintf(note, sizeof note, "Only frames %" PRId64 " to %" PRId64 " are kept.%s", first, last,
             first > start ? " Objects from before them are spawned in a loading frame in front."
                           : "");
    sc_trace part;
    return sc_trace_select_frames(trace, (uint32_t)(first - start), (uint32_t)(last - start + 1),
                                  &part, error) &&
           replace(trace, &part, note, error);
}

static bool fail_unknown_type(const char *name, const sc_trace *trace, sc_error *error) {
    char list[700] = "";
    size_t used = 0;
    uint32_t listed = 0;
    for (; listed < trace->type_count && used < 500; listed++) {
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%.100s",
                                 listed > 0 ? ", " : "", trace->types[listed].name);
    }
    return sc_fail(error, "unknown type '%.100s'; the types are %s%s", name, list,
                   listed < trace->type_count ? " and more, which `info --csv` lists" : "");
}

static bool select_types(pb_words names, uint32_t *types, sc_trace *trace, sc_error *error) {
    uint32_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        uint32_t type = 0;
        while (type < trace->type_count && strcmp(trace->types[type].name, names.items[i]) != 0) {
            type++;
        }
        if (type == trace->type_count) {
            return fail_unknown_type(names.items[i], trace, error);
        }
        uint32_t at = 0;
        for (types[count] = type; types[at] != type; at++) {
        }
        count += at == count;
    }
    char note[80];
    snprintf(note, sizeof note, "--type keeps %" PRIu32 " of the %" PRIu32 " types.", count,
             trace->type_count);
    sc_trace part;
    return sc_trace_select_types(trace, types, count, &part, error) &&
           replace(trace, &part, note, error);
}

bool pb_workload_select(const char *workload, const pb_workload_request *request, sc_trace *trace) {
    sc_error error;
    bool done = (!request->has_loading || set_loading(request->loading_frames, trace, &error)) &&
                (!request->has_frames || select_frames(request, trace, &error));
    if (done && request->types.count > 0) {
        uint32_t *types = pb_alloc(request->types.count, sizeof *types);
        done = select_types(request->types, types, trace, &error);
        free(types);
    }
    return done || pb_error("%s: %s", workload, error.message);
}
