#include "workload/load.h"

#include "system/message.h"
#include "workload/select.h"

#include <scenarios/load.h>

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static void warn_unused(const char *workload, bool given, const char *option, const char *reason) {
    if (given) {
        pb_warning("%s: --%s does not apply, since %s", workload, option, reason);
    }
}

static const char *genre_name(size_t index) {
    return index < sc_genre_count() ? sc_genre_at(index)->name : NULL;
}

static bool simulate(const sc_genre *genre, const pb_workload_request *request, sc_trace *trace) {
    sc_error error;
    struct stat status;
    if (stat(genre->name, &status) == 0 && S_ISREG(status.st_mode)) {
        pb_warning("%s is the built-in workload; write ./%s for the file", genre->name,
                   genre->name);
    }
    if (!genre->simulate(&request->simulation, trace, &error)) {
        return pb_error("%s: %s", genre->name, error.message);
    }
    if (request->fps > 0 && 1 / request->fps != trace->frame_seconds) {
        trace->frame_seconds = 1 / request->fps;
        return sc_trace_add_note(trace,
                                 "A genre is simulated at 60 frames a second; --fps plays the same "
                                 "frames at another speed.",
                                 &error) ||
               pb_error("%s", error.message);
    }
    return true;
}

static FILE *open_workload(const char *path) {
    static bool stdin_taken;
    if (strcmp(path, "-") == 0) {
        if (stdin_taken) {
            pb_error("standard input can be only one of the workloads");
            return NULL;
        }
        stdin_taken = true;
        return stdin;
    }
    FILE *file = fopen(path, "rbe");
    if (file == NULL && errno == ENOENT && strpbrk(path, "/.") == NULL) {
        pb_error_unknown("workload", path, genre_name);
    } else if (file == NULL) {
        pb_error("cannot open %s: %s", path, strerror(errno));
    }
    return file;
}

static bool read_file(const char *path, const pb_workload_request *request, sc_trace *trace,
                      bool *simulated) {
    FILE *file = open_workload(path);
    if (file == NULL) {
        return false;
    }
    sc_load_options load = {.simulation = request->simulation,
                            .fps = request->fps,
                            .default_size = request->default_size};
    sc_load_result result;
    sc_error error;
    bool loaded = sc_load(file, file == stdin ? "stdin" : path, &load, trace, &result, &error);
    if (file != stdin) {
        fclose(file);
    }
    if (!loaded) {
        return pb_error("%s", error.message);
    }
    *simulated = result.simulated;
    if (!result.simulated) {
        warn_unused(path, request->simulation.scale > 0, "scale", "its events are fixed");
        warn_unused(path, request->has_seed, "seed", "its events are fixed");
        warn_unused(path, request->simulation.seconds > 0, "seconds",
                    "its events are fixed; --frames keeps a part");
    }
    return true;
}

static bool took_default_size(const sc_trace *trace, uint32_t size) {
    for (uint32_t i = 0; i < trace->type_count; i++) {
        if ((trace->types[i].traits & SC_TRAIT_SIZE_ASSUMED) != 0 && trace->types[i].size == size) {
            return true;
        }
    }
    return false;
}

bool pb_workload_load(const char *workload, const pb_workload_request *request, sc_trace *trace) {
    bool simulated;
    return pb_workload_load_kind(workload, request, trace, &simulated);
}

bool pb_workload_load_kind(const char *workload, const pb_workload_request *request,
                           sc_trace *trace, bool *simulated) {
    *trace = (sc_trace){0};
    const sc_genre *genre = sc_genre_find(workload);
    *simulated = genre != NULL;
    if (!(genre != NULL ? simulate(genre, request, trace)
                        : read_file(workload, request, trace, simulated)) ||
        !pb_workload_select(workload, request, trace)) {
        sc_trace_free(trace);
        return false;
    }
    if (!took_default_size(trace, request->default_size)) {
        warn_unused(workload, request->default_size > 0, "default-size", "every type has a size");
    }
    for (uint32_t i = 0; i < trace->note_count && !request->shows_notes; i++) {
        pb_warning("%s: %s", workload, trace->notes[i]);
    }
    return true;
}
