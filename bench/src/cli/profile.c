/* `poolbench profile` */
#include "profile/profile.h"
#include "cli/commands.h"
#include "cli/workload_options.h"
#include "system/output.h"

static pb_exit run(const pb_args *args) {
    pb_profile_request request = {.path = args->operands[0],
                                  .has_frame = pb_arg_given(args, "frame"),
                                  .folder = pb_arg_text(args, "out", PB_DEFAULT_OUT)};
    if (!pb_arg_workload(args, &request.workload) ||
        !pb_arg_integer(args, "frame", 0, UINT32_MAX, &request.frame)) {
        return PB_EXIT_USAGE;
    }
    return pb_exit_of(pb_profile(&request));
}

static const pb_option options[] = {
    {"frame", "N", "show this frame's own sites and calls", 0},
    {"frames", "A:B", "profile frames A to B, both included, with the growth across them", 0},
    {"loading", "N", "take the first N frames as loading (default: detected)", 0},
    PB_WRAPPER_OPTION,
    PB_OWN_OPTION,
    {"out", "DIR", "where the files go (default: " PB_DEFAULT_OUT ")", 0},
    {0}};

const pb_command pb_profile_command = {
    .name = "profile",
    .operands = "RECORDING",
    .summary = "Show what allocation costs in a recorded game, and why frames hitched",
    .details = "Reads a file from `poolbench record` or heaptrack. Prints the answer, and writes "
               "profile.html, profile.md, frames.csv, sites.csv, stacks.folded and timeline.json.",
    .options = {options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run};
