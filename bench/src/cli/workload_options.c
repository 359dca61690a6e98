#include "cli/workload_options.h"

#include "system/message.h"

#include <scenarios/limits.h>

#include <stdlib.h>
#include <string.h>

const pb_option pb_workload_option_table[] = {
    {"scale", "X", "multiply the load of a genre or scenario file (default 1)", 0},
    {"seconds", "S", "how long a genre or scenario file plays (a genre: 60)", 0},
    {"seed", "N", "the random seed of a genre or scenario file (default 1)", 0},
    {"fps", "N", "frames a second (default: the file's own, or 60)", 0},
    {"frames", "A:B", "keep frames A to B, both included; either may be left out", 0},
    {"loading", "N", "take the first N frames as loading (default: detected)", 0},
    {"type", "NAME", "keep only this object type, or column of counts; repeat it for more", 0},
    PB_COLUMN_OPTION,
    {"default-size", "BYTES", "the size of types whose file gives none (default 64)", 0},
    PB_WRAPPER_OPTION,
    PB_OWN_OPTION,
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

static bool parse_frames(const char *text, pb_workload_request *request) {
    const char *colon = strchr(text, ':');
    request->has_frames = true;
    request->first_frame = INT64_MIN;
    request->last_frame = INT64_MAX;
    return (colon != NULL && parse_bound(text, ':', &request->first_frame) &&
            parse_bound(colon + 1, '\0', &request->last_frame) &&
            request->first_frame <= request->last_frame) ||
           pb_error("--frames needs a first and a last frame, such as 100:599, not '%s'", text);
}

bool pb_arg_workload(const pb_args *args, pb_workload_request *request) {
    *request = (pb_workload_request){.simulation.seed = 1,
                                     .has_seed = pb_arg_given(args, "seed"),
                                     .has_loading = pb_arg_given(args, "loading"),
                                     .types = pb_arg_values(args, "type"),
                                     .columns = pb_arg_values(args, "column")};
    uint64_t size = 0;
    uint64_t loading = 0;
    const char *frames = pb_arg_text(args, "frames", NULL);
    bool parsed = pb_arg_number(args, "scale", 0.001, 1e6, &request->simulation.scale) &&
                  pb_arg_number(args, "seconds", 0.001, 1e6, &request->simulation.seconds) &&
                  pb_arg_integer(args, "seed", 0, UINT64_MAX, &request->simulation.seed) &&
                  pb_arg_number(args, "fps", 0.001, 1e6, &request->fps) &&
                  pb_arg_integer(args, "default-size", 1, UINT32_MAX, &size) &&
                  pb_arg_integer(args, "loading", 0, SC_MAX_FRAMES, &loading) &&
                  pb_arg_list(args, "wrapper", &request->wrappers) &&
                  pb_arg_list(args, "own", &request->own_modules) &&
                  (frames == NULL || parse_frames(frames, request));
    for (size_t i = 0; parsed && i < request->columns.count; i++) {
        const char *column = request->columns.items[i];
        const char *equals = strchr(column, '=');
        parsed = (equals != NULL && equals != column && equals[1] != '\0') ||
                 pb_error("--column needs NAME=HEADING, such as op=what, not '%s'", column);
    }
    request->default_size = (uint32_t)size;
    request->loading_frames = (uint32_t)loading;
    return parsed;
}
