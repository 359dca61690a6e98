/* `poolbench convert`: any workload as a file. */
#include "convert/convert.h"
#include "cli/commands.h"
#include "cli/workload_options.h"

static pb_exit run_convert(const pb_args *args) {
    pb_workload_request request;
    return pb_arg_workload(args, &request)
               ? pb_convert(args->operands[0], &request, pb_arg_text(args, "output", ""))
               : PB_EXIT_USAGE;
}

static const pb_option convert_options[] = {
    {"output", "FILE", "the .csv or .pbt file to write; - for CSV on standard output", 'o'}, {0}};

const pb_command pb_convert_command = {
    .name = "convert",
    .operands = "WORKLOAD -o FILE",
    .summary = "Write a workload as an event log or a compact .pbt file",
    .details = "Both forms hold the workload's types, events, frames and notes. In CSV, what is "
               "not an event is kept in the column named poolbench. A recording's stacks, times, "
               "exact sizes and other processes are left out, and so are a log's other columns and "
               "its own ids. The input is never replaced by anything that differs from it.",
    .options = {convert_options, pb_workload_option_table},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_convert};
