/* `poolbench report`: rebuilds a run's reports from its results.json. */
#include "cli/commands.h"
#include "cli/report_files.h"
#include "system/memory.h"
#include "system/message.h"

#include <reports/files.h>
#include <reports/terminal.h>

#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool rebuild(const pb_args *args, const rp_results *results) {
    char *source = pb_copy_text(args->operands[0]);
    struct stat status;
    bool is_folder = stat(source, &status) == 0 && S_ISDIR(status.st_mode);
    const char *folder = pb_arg_text(args, "out", is_folder ? source : dirname(source));
    bool rebuilt = pb_rewrite_reports(folder, results) &&
                   (rp_write_terminal(stdout, results) || pb_error("cannot print the report"));
    if (rebuilt) {
        pb_notice("wrote report.html, report.md and results.csv in %s", folder);
    }
    free(source);
    return rebuilt;
}

static pb_exit run(const pb_args *args) {
    rp_results results;
    bool done = pb_read_results(args->operands[0], &results);
    if (done && pb_arg_given(args, "frames")) {
        rp_write_frames_csv(stdout, &results);
    } else if (done) {
        done = rebuild(args, &results);
    }
    rp_results_free(&results);
    return done ? PB_EXIT_OK : PB_EXIT_FAILED;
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
