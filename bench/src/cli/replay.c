/* `poolbench replay` */
#include "cli/commands.h"
#include "cli/workload_options.h"
#include "replay/untimed.h"

#include <inttypes.h>
#include <stdio.h>

static pb_exit run(const pb_args *args) {
    pb_workload_request options;
    uint64_t repeat = 1;
    if (!pb_arg_workload(args, &options) || !pb_arg_integer(args, "repeat", 1, 1000000, &repeat)) {
        return PB_EXIT_USAGE;
    }
    sc_trace trace;
    if (!pb_workload_load(args->operands[0], &options, &trace)) {
        return PB_EXIT_FAILED;
    }
    printf("%016" PRIx64 "\n", pb_replay_untimed(&trace, repeat));
    return PB_EXIT_OK;
}

static const pb_option option_table[] = {
    {"repeat", "N", "replay the workload this many times (default 1)", 0},
    {0},
};

const pb_command pb_replay_command = {
    .name = "replay",
    .operands = "WORKLOAD",
    .details = "Replays the workload on malloc and free, untimed, and prints the checksum of the "
               "objects that are live at its end.",
    .options = {option_table, pb_workload_option_table},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
