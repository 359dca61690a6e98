#include "cli/workload.h"

#include "cli/workload_select.h"
#include "system/message.h"

#include <scenarios/limits.h>
#include <scenarios/load.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const pb_option pb_workload_option_table[] = {
    {"scale", "X", "multiply the load of a genre or scenario file (default 1)", 0},
    {"seconds", "S", "how long a genre or scenario file plays (a genre: 60)", 0},
    {"seed", "N", "the random seed of a genre or scenario file (default 1)", 0},
    {"fps", "N", "frames a second (default: the file's own, or 60)", 0},
    {"frames", "A:B", "keep frames A to B, both included; either may be left out", 0},
    {"loading", "N", "take the first N frames as loading (default: detected)", 0},
    {"type", "NAME", "keep only this object type; repeat it for more", 0},
    {"default-size", "BYTES", "the size of types whose file gives none (default 64)", 0},
    {0}};

/* An empty bound is left as it is. */
static bool parse_bound(const char *text, char ending, int64_t *bound) {
    if (*text == ending) {
        return true;
    }
    char *end;
    *bound = strtoll(text, &end, 10);
    return end != text && *end == ending && *bound >= -SC_MAX_FRAME_NUMBER &&
           *bound <= SC_MAX_FRAME_NUMBER;
}

static bool parse_frames(const char *text, pb_workload_options *options) {
    const char *colon = strchr(text, ':');
    options->has_frames = true;
    options->first_frame = INT64_MIN;
    options->last_frame = INT64_MAX;
    return (colon != NULL && parse_bound(text, ':', &options->first_frame) &&
            parse_bound(colon + 1, '\0', &options->last_frame) &&
            options->first_frame <= options->last_frame) ||
           pb_error("--frames needs a first and a last frame, such as 100:599, not '%s'", text);
}

bool pb_workload_options_parse(const pb_args *args, pb_workload_options *options) {
    *options = (pb_workload_options){
        .simulation.seed = 1, .has_loading = pb_arg_given(args, "loading"), .args = args};
    uint64_t size = 0;
    uint64_t loading = 0;
    const char *frames = pb_arg_text(args, "frames", NULL);
    bool parsed = pb_arg_number(args, "scale", 0.001, 1e6, &options->simulation.scale) &&
                  pb_arg_number(args, "seconds", 0.001, 1e6, &options->simulation.seconds) &&
                  pb_arg_integer(args, "seed", 0, UINT64_MAX, &options->simulation.seed) &&
                  pb_arg_number(args, "fps", 0.001, 1e6, &options->fps) &&
                  pb_arg_integer(args, "default-size", 1, UINT32_MAX, &size) &&
                  pb_arg_integer(args, "loading", 0, SC_MAX_FRAMES, &loading) &&
                  (frames == NULL || parse_frames(frames, options));
    options->default_size = (uint32_t)size;
    options->loading_frames = (uint32_t)loading;
    return parsed;
}

static void warn_unused(const char *workload, const pb_workload_options *options,
                        const char *option, const char *reason) {
    if (options->args != NULL && pb_arg_given(options->args, option)) {
        pb_warning("%s: --%s does not apply, since %s", workload, option, reason);
    }
}

static const char *genre_name(size_t index) {
    return index < sc_genre_count() ? sc_genre_at(index)->name : NULL;
}

static bool simulate(const sc_genre *genre, const pb_workload_options *options, sc_trace *trace) {
    sc_error error;
    struct stat status;
    if (stat(genre->name, &status) == 0 && S_ISREG(status.st_mode)) {
        pb_warning("%s is the built-in workload; write ./%s for the file", genre->name,
                   genre->name);
    }
    if (!genre->simulate(&options->simulation, trace, &error)) {
        return pb_error("%s: %s", genre->name, error.message);
    }
    if (options->fps > 0 && 1 / options->fps != trace->frame_seconds) {
        trace->frame_seconds = 1 / options->fps;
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

static bool read_file(const char *path, const pb_workload_options *options, sc_trace *trace,
                      bool *simulated) {
    FILE *file = open_workload(path);
    if (file == NULL) {
        return false;
    }
    sc_load_options load = {options->simulation, options->fps, options->default_size};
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
        warn_unused(path, options, "scale", "its events are fixed");
        warn_unused(path, options, "seed", "its events are fixed");
        warn_unused(path, options, "seconds", "its events are fixed; --frames keeps a part");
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

bool pb_workload_load(const char *workload, const pb_workload_options *options, sc_trace *trace) {
    bool simulated;
    return pb_workload_load_kind(workload, options, trace, &simulated);
}

bool pb_workload_load_kind(const char *workload, const pb_workload_options *options,
                           sc_trace *trace, bool *simulated) {
    *trace = (sc_trace){0};
    const sc_genre *genre = sc_genre_find(workload);
    *simulated = genre != NULL;
    if (!(genre != NULL ? simulate(genre, options, trace)
                        : read_file(workload, options, trace, simulated)) ||
        !pb_workload_select(workload, options, trace)) {
        sc_trace_free(trace);
        return false;
    }
    if (!took_default_size(trace, options->default_size)) {
        warn_unused(workload, options, "default-size", "every type has a size");
    }
    for (uint32_t i = 0; i < trace->note_count && !options->shows_notes; i++) {
        pb_warning("%s: %s", workload, trace->notes[i]);
    }
    return true;
}
