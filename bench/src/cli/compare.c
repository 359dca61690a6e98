/* `poolbench compare`: what changed between two runs, as an exit status that a build can use. */
#include "cli/commands.h"
#include "cli/report_files.h"
#include "system/message.h"

#include <reports/compare.h>

#include <string.h>
#include <unistd.h>

static const char *format_name(size_t index) {
    return index == 0 ? "text" : index == 1 ? "markdown" : NULL;
}

static bool parse_format(const pb_args *args, rp_format *format) {
    const char *name = pb_arg_text(args, "format", isatty(STDOUT_FILENO) ? "text" : "markdown");
    *format = strcmp(name, "text") == 0 ? RP_FORMAT_TERMINAL : RP_FORMAT_MARKDOWN;
    return *format == RP_FORMAT_TERMINAL || strcmp(name, "markdown") == 0 ||
           pb_error_unknown("--format", name, format_name);
}

static void warn(void *context, const char *sentence) {
    (void)context;
    pb_warning("%s", sentence);
}

static pb_exit compare(const rp_results *before, const rp_results *after, double threshold,
                       rp_format format) {
    rp_comparison comparison;
    rp_error error;
    if (!rp_compare(before, after, threshold, &comparison, &error)) {
        pb_error("%s", error.message);
        return PB_EXIT_FAILED;
    }
    pb_exit status = comparison.regression_count > 0 ? PB_EXIT_REGRESSION : PB_EXIT_OK;
    if (!rp_write_comparison(stdout, &comparison, format) || fflush(stdout) != 0) {
        pb_error("cannot print the comparison");
        status = PB_EXIT_FAILED;
    }
    rp_comparison_warnings(&comparison, warn, NULL);
    rp_comparison_free(&comparison);
    return status;
}

static pb_exit run(const pb_args *args) {
    double threshold_percent = 5;
    rp_format format;
    if (!pb_arg_number(args, "threshold", 0, 1000, &threshold_percent) ||
        !parse_format(args, &format)) {
        return PB_EXIT_USAGE;
    }
    rp_results before = {0};
    rp_results after = {0};
    pb_exit status = PB_EXIT_FAILED;
    if (pb_read_results(args->operands[0], &before) && pb_read_results(args->operands[1], &after)) {
        status = compare(&before, &after, threshold_percent / 100, format);
    }
    rp_results_free(&before);
    rp_results_free(&after);
    return status;
}

static const pb_option options[] = {
    {"threshold", "PERCENT", "ignore changes up to this size (default 5)", 0},
    {"format", "NAME", "text or markdown (default: text on a terminal, otherwise markdown)", 0},
    {0},
};

const pb_command pb_compare_command = {
    .name = "compare",
    .operands = "OLD_DIR NEW_DIR",
    .summary = "List what changed between two runs, and fail on a regression",
    .details = "Each DIR is the --out folder of a run, or the results.json in it. Time is judged "
               "against each run's own baseline, since machines drift. Exits 3 if a cell's time "
               "or peak memory grew beyond both the threshold and the noise. The markdown fits a "
               "pull-request comment.",
    .options = {options},
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
