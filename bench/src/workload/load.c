#include "workload/load.h"

#include "system/message.h"
#include "system/output.h"
#include "workload/select.h"

#include <scenarios/limits.h>
#include <scenarios/recorded_game.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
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

/* A load grows in step with its scale and its length, so a small trial shows what is far too large.
 */
static bool may_fit(const sc_genre *genre, const sc_simulation *wanted) {
    const double times = fmax(wanted->scale, 1) * fmax(wanted->seconds / 60, 1);
    const sc_simulation small = {fmin(wanted->scale, 1), fmin(wanted->seconds, 60), wanted->seed};
    sc_trace trial;
    sc_error error;
    if (times < 50 || !genre->simulate(&small, &trial, &error)) {
        return true;
    }
    const double events = times * trial.event_count;
    sc_trace_free(&trial);
    return events < 1.25 * SC_MAX_EVENTS ||
           pb_error("%s would have about %.0f million events, over the limit of %d million; lower "
                    "--scale or --seconds",
                    genre->name, events / 1e6, SC_MAX_EVENTS / 1000000);
}

static bool simulate(const sc_genre *genre, const pb_workload_request *request, sc_trace *trace) {
    sc_error error;
    struct stat status;
    if (stat(genre->name, &status) == 0 && S_ISREG(status.st_mode)) {
        pb_warning("%s is the built-in workload; write ./%s for the file", genre->name,
                   genre->name);
    }
    if (!may_fit(genre, &request->simulation)) {
        return false;
    }
    if (!genre->simulate(&request->simulation, trace, &error)) {
        return pb_error("%s: %s", genre->name, error.message);
    }
    if (request->fps > 0 && 1 / request->fps != trace->outline.frame_seconds) {
        trace->outline.frame_seconds = 1 / request->fps;
        return sc_outline_add_note(
                   &trace->outline,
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

static bool open_file(const char *path, const pb_workload_request *request, pb_workload *workload) {
    FILE *file = workload->file = open_workload(path);
    if (file == NULL) {
        return false;
    }
    pb_output_spare(file);
    sc_load_options load = {.simulation = request->simulation,
                            .fps = request->fps,
                            .default_size = request->default_size,
                            .wrappers = request->wrappers.items,
                            .wrapper_count = request->wrappers.count,
                            .own_modules = request->own_modules.items,
                            .own_module_count = request->own_modules.count,
                            .detail = request->detail,
                            .columns = request->columns.items,
                            .column_count = request->columns.count,
                            .types = request->types.items,
                            .type_count = request->types.count};
    sc_load_result result;
    sc_error error;
    workload->stream = sc_stream_open(file, file == stdin ? "stdin" : path, &load, &result, &error);
    if (workload->stream == NULL) {
        return pb_error("%s", error.message);
    }
    workload->outline = sc_stream_outline(workload->stream);
    workload->format = result.format;
    workload->is_recording = sc_stream_game(workload->stream) != NULL;
    workload->simulated = result.simulated;
    if (!result.simulated) {
        warn_unused(path, request->simulation.scale > 0, "scale", "its events are fixed");
        warn_unused(path, request->has_seed, "seed", "its events are fixed");
        warn_unused(path, request->simulation.seconds > 0, "seconds",
                    "its events are fixed; --frames keeps a part");
    }
    return true;
}

static bool took_default_size(const sc_outline *trace, uint32_t size) {
    for (uint32_t i = 0; i < trace->type_count; i++) {
        if ((trace->types[i].traits & SC_TRAIT_SIZE_ASSUMED) != 0 && trace->types[i].size == size) {
            return true;
        }
    }
    return false;
}

/* Takes the trace over. */
static void hold(pb_workload *workload, sc_trace *trace) {
    sc_stream_close(workload->stream);
    workload->stream = sc_stream_of_trace(trace);
    workload->outline = sc_stream_outline(workload->stream);
}

bool pb_workload_keep(pb_workload *workload, sc_selection part, const char *note) {
    sc_trace kept;
    sc_error error;
    if (!sc_stream_select(workload->stream, &part, 1, &kept, &error)) {
        return pb_error("%s: %s", workload->outline->name, error.message);
    }
    if (sc_stream_game(workload->stream) != NULL) {
        workload->whole = workload->stream;
        workload->stream = NULL;
        workload->part_first = part.first;
        workload->part_end = part.end;
    }
    hold(workload, &kept);
    return note == NULL || sc_outline_add_note(workload->outline, note, &error) ||
           pb_error("%s", error.message);
}

/* Files store a note as its sentence alone, so its start is all there is to go by. */
static bool starts_with_any(const char *note, const char *const *starts, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= strncmp(note, starts[i], strlen(starts[i])) == 0;
    }
    return found;
}

static bool is_blind_spot(const pb_workload *workload, const char *note) {
    static const char *const starts[] = {"The game was ended by signal",
                                         "The game ended with status", "The game loaded",
                                         "The file is cut off"};
    return workload->is_recording && starts_with_any(note, starts, SC_COUNT(starts));
}

static bool is_routine(const char *note) {
    static const char *const starts[] = {"The game says what is loading",
                                         "Frames come from",
                                         "What comes before",
                                         "The opening ",
                                         "From frame",
                                         "From slice",
                                         "Read as live counts",
                                         "Godot's monitors"};
    return starts_with_any(note, starts, SC_COUNT(starts));
}

bool pb_workload_open(const char *name, const pb_workload_request *request, pb_workload *workload) {
    const sc_genre *genre = sc_genre_find(name);
    *workload = (pb_workload){.format = "genre", .simulated = genre != NULL};
    sc_trace trace = {0};
    bool opened =
        genre != NULL ? simulate(genre, request, &trace) : open_file(name, request, workload);
    if (genre != NULL) {
        hold(workload, &trace);
    }
    if (opened && sc_stream_game(workload->stream) == NULL) {
        warn_unused(name, request->wrappers.count > 0, "wrapper", "it has no stacks");
        warn_unused(name, request->own_modules.count > 0, "own", "it has no stacks");
    }
    if (!opened || !pb_workload_select(name, request, workload)) {
        pb_workload_close(workload);
        return false;
    }
    if (!took_default_size(workload->outline, request->default_size)) {
        warn_unused(name, request->default_size > 0, "default-size", "every type has a size");
    }
    for (uint32_t i = 0; i < workload->outline->note_count && !request->shows_notes; i++) {
        const char *note = workload->outline->notes[i];
        if (!request->shows_blind_spots || !is_blind_spot(workload, note)) {
            (is_routine(note) ? pb_notice : pb_warning)("%s: %s", name, note);
        }
    }
    return true;
}

void pb_workload_close(pb_workload *workload) {
    sc_stream_close(workload->whole);
    sc_stream_close(workload->stream);
    if (workload->file != NULL && workload->file != stdin) {
        fclose(workload->file);
    }
    *workload = (pb_workload){0};
}

bool pb_workload_play(const pb_workload *workload, sc_event_visitor *visit, void *context) {
    sc_error error;
    return sc_stream_play(workload->stream, visit, context, &error) ||
           pb_error("%s", error.message);
}

bool pb_workload_has_lifetimes(const pb_workload *workload) {
    const sc_outline *outline = workload->outline;
    for (uint32_t t = 0; t < outline->type_count; t++) {
        if (outline->types[t].lacks_lifetimes) {
            return pb_error("%s does not show when its managed objects die, so they cannot be "
                            "replayed; record with --lifetimes",
                            outline->name);
        }
    }
    return true;
}

bool pb_workload_finish(pb_workload *workload, sc_trace *trace) {
    if (!pb_workload_has_lifetimes(workload)) {
        pb_workload_close(workload);
        return false;
    }
    sc_error error;
    char *name = sc_copy_text(workload->outline->name);
    const bool whole = sc_stream_finish(workload->stream, trace, &error) ||
                       pb_error("%s: %s", name, error.message);
    free(name);
    workload->stream = NULL;
    pb_workload_close(workload);
    return whole;
}

bool pb_workload_load(const char *name, const pb_workload_request *request, sc_trace *trace) {
    pb_workload workload;
    *trace = (sc_trace){0};
    return pb_workload_open(name, request, &workload) && pb_workload_finish(&workload, trace);
}
