/* `poolbench compare`: what changed between two runs, as an exit status that a build can use. */
#include "run/compare.h"
#include "cli/commands.h"
#include "cli/shared_options.h"

static pb_exit run(const pb_args *args) {
    double percent = 5;
    rp_format format;
    return pb_arg_number(args, "threshold", 0, 1000, &percent) && pb_arg_format(args, &format)
               ? pb_compare(args->operands[0], args->operands[1], percent / 100, format)
               : PB_EXIT_USAGE;
}

static const pb_option options[] = {
    {"threshold", "PERCENT", "ignore changes up to this size (default 5)", 0},
    PB_FORMAT_OPTION,
    {0},
};

const pb_command pb_compare_command = {
    .name = "compare",
    .operands = "OLD_DIR NEW_DIR",
    .summary = "List what changed between two runs, and fail on a regression",
    .details =
        "Each DIR is the --out folder of a run, or the results.json in it. Time is judged "
        "against each run's own baseline, since machines drift. Exits 3 if an entrant's time "
        "or peak memory grew beyond both the threshold and the noise, and 1 if no entrant can "
        "be judged. The markdown fits a "
        "pull-request comment.",
    .options = {options},
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
