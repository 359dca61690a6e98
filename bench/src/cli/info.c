/* `poolbench info`: what a workload holds. */
#include "info/info.h"
#include "cli/commands.h"
#include "cli/workload_options.h"

static pb_exit run_info(const pb_args *args) {
    pb_workload_request request;
    return pb_arg_workload(args, &request)
               ? pb_info(args->operands[0], request, pb_arg_given(args, "csv"))
               : PB_EXIT_USAGE;
}

static const pb_option info_options[] = {
    {"csv", NULL, "print every type as type,size,spawns,despawns,peak_live", 0}, {0}};

const pb_command pb_info_command = {
    .name = "info",
    .operands = "WORKLOAD",
    .summary = "Show a workload's frames, object types and peaks",
    .details = "A WORKLOAD is a built-in name, a file, or - for standard input. A file may be an "
               "event log, live counts, an Unreal CSV profile, a scenario file, a recording or a "
               "heaptrack file, plain or compressed with gzip or zstd.",
    .options = {info_options, pb_workload_option_table},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_info};
