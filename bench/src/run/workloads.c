#include "run/workloads.h"

#include "sizing/tuning_file.h"
#include "system/message.h"
#include "workload/sample.h"

#include <stdlib.h>
#include <string.h>

static bool is_taken(const pb_workloads *workloads, const char *name) {
    for (size_t i = 0; i < workloads->count; i++) {
        if (strcmp(workloads->traces[i].outline.name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Two logs in different folders may have one name, and reports tell scenarios apart by it. */
static void make_name_unique(const pb_workloads *workloads, sc_outline *outline) {
    char *given = sc_copy_text(outline->name);
    for (size_t copy = 2; is_taken(workloads, outline->name); copy++) {
        free(outline->name);
        outline->name = sc_format("%s (%zu)", given, copy);
    }
    free(given);
}

static bool add_workload(const pb_run_request *request, const char *name, pb_workloads *workloads) {
    pb_workload_request options = request->workload;
    if (request->quick && options.simulation.seconds == 0 && !options.has_frames &&
        sc_genre_find(name)) {
        options.simulation.seconds = PB_QUICK_GENRE_SECONDS;
        workloads->shortened = true;
    }
    pb_workload opened;
    if (!pb_workload_open(name, &options, &opened)) {
        return false;
    }
    make_name_unique(workloads, opened.outline);
    sc_trace *trace = &workloads->traces[workloads->count++];
    bool loaded = pb_sample_recording(&opened, &options, request->quick);
    if (loaded) {
        loaded = pb_workload_finish(&opened, trace);
    }
    pb_workload_close(&opened);
    return loaded && pb_measure_accepts(trace);
}

/* The ring fits no whole genre, so it is measured on one type of one. */
static bool add_decals(pb_workloads *workloads) {
    const sc_trace *survival = workloads->traces;
    while (strcmp(survival->outline.name, "survival") != 0) {
        survival++;
    }
    const sc_outline *outline = &survival->outline;
    for (uint32_t type = 0; type < outline->type_count; type++) {
        if (strcmp(outline->types[type].name, "decal") != 0 || outline->types[type].spawns == 0) {
            continue;
        }
        sc_trace *decals = &workloads->traces[workloads->count];
        sc_error error;
        if (!sc_trace_select(survival, (sc_selection){&type, 1, 0, outline->frame_count}, decals,
                             &error)) {
            return pb_error("%s", error.message);
        }
        workloads->count++;
        free(decals->outline.name);
        decals->outline.name = sc_copy_text("survival_decals");
    }
    return true;
}

static bool read_sizes(const char *path, pb_workloads *workloads) {
    rp_tuning_file file = {0};
    bool read = pb_tuning_file_read(path, &file);
    for (size_t i = 0; read && i < workloads->count; i++) {
        workloads->sizes[i] = pb_tuning_file_sizes(&file, &workloads->traces[i].outline);
        read = workloads->sizes[i] != NULL;
    }
    rp_tuning_file_free(&file);
    return read;
}

bool pb_workloads_load(const pb_run_request *request, pb_workloads *workloads) {
    const size_t count = pb_workload_count(request->workloads);
    *workloads = (pb_workloads){.traces = sc_alloc(count + 1, sizeof(sc_trace)),
                                .sizes = sc_alloc(count + 1, sizeof(pb_pool_size *))};
    for (size_t i = 0; i < count; i++) {
        if (!add_workload(request, pb_workload_name(request->workloads, i), workloads)) {
            return false;
        }
    }
    const bool wants_decals = request->workloads.count == 0 && request->lineup.all;
    if (wants_decals && !add_decals(workloads)) {
        return false;
    }
    return request->tuning_path == NULL || read_sizes(request->tuning_path, workloads);
}

void pb_workloads_free(pb_workloads *workloads) {
    for (size_t i = 0; i < workloads->count; i++) {
        sc_trace_free(&workloads->traces[i]);
        free(workloads->sizes[i]);
    }
    free((void *)workloads->sizes);
    free(workloads->traces);
}
