/* `poolbench report`: rebuilds a run's reports from its results.json. */
#include "cli/commands.h"
#include "run/report_files.h"

static pb_exit run(const pb_args *args) {
    return pb_exit_of(
        pb_report(args->operands[0], pb_arg_text(args, "out", NULL), pb_arg_given(args, "frames")));
}

static const pb_option options[] = {
    {"out", "DIR", "write the reports there instead", 0},
    {"frames", NULL, "print every frame's time as CSV, and write no file", 0},
    {0},
};

const pb_command pb_report_command = {
    .name = "report",
    .operands = "DIR",
    .summary = "Rebuild a run's reports from its results.json",
    .details = "DIR is the --out folder of a run, or the results.json in it. Nothing is measured, "
               "and results.json is left as it is.",
    .options = {options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
