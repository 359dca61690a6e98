/* `poolbench check` */
#include "check/check.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "cli/workload_options.h"
#include "system/message.h"

#include <math.h>

static bool parse_budgets(const pb_args *args, pb_check_request *request) {
    if (!pb_arg_number(args, "max-allocations-per-frame", 0, 1e12, &request->most_per_frame)) {
        return false;
    }
    if (!pb_arg_number(args, "max-burst", 0, 1e12, &request->most_in_a_frame)) {
        return false;
    }
    return pb_parse_option("max-growth", pb_arg_text(args, "max-growth", NULL), &pb_bytes_quantity,
                           &request->most_growth_bytes);
}

static bool has_rule(const pb_check_request *request) {
    return request->baseline_path != NULL || request->tuning_path != NULL ||
           !isnan(request->most_per_frame) || !isnan(request->most_in_a_frame) ||
           !isnan(request->most_growth_bytes);
}

static pb_exit run(const pb_args *args) {
    pb_check_request request = {.path = args->operands[0],
                                .baseline_path = pb_arg_text(args, "baseline", NULL),
                                .tuning_path = pb_arg_text(args, "tuning", NULL),
                                .leaves_out_drivers = pb_arg_given(args, "no-drivers"),
                                .ignores_unseen_heaps = pb_arg_given(args, "ignore-unseen-heaps"),
                                .most_per_frame = NAN,
                                .most_in_a_frame = NAN,
                                .most_growth_bytes = NAN};
    double percent = 10;
    if (!pb_arg_workload(args, &request.workload) || !pb_arg_format(args, &request.format) ||
        !pb_arg_number(args, "tolerance", 0, 1000, &percent) || !parse_budgets(args, &request)) {
        return PB_EXIT_USAGE;
    }
    uint64_t exit_status = 0;
    if (!pb_arg_integer(args, "exit-status", 0, 255, &exit_status)) {
        return PB_EXIT_USAGE;
    }
    if (!has_rule(&request)) {
        pb_error("check needs something to judge: --baseline, --max-allocations-per-frame, "
                 "--max-burst, --max-growth or --tuning");
        return PB_EXIT_USAGE;
    }
    request.exit_status = (uint32_t)exit_status;
    request.tolerance = percent / 100;
    return pb_check(&request, stdout);
}

static const pb_option options[] = {
    {"baseline", "OLD",
     "fail on a site that is new or busier than in this earlier run, or on more loading", 0},
    {"tolerance", "PERCENT", "by how much a site may be busier (default 10); 0 is exact", 0},
    {"max-allocations-per-frame", "N", "fail if the mean frame of play makes more", 0},
    {"max-burst", "N", "fail if any frame of play makes more", 0},
    {"max-growth", "BYTES", "fail if live memory grows by more during play, such as 64KiB", 0},
    {"tuning", "FILE", "fail if a pool of this tuning.csv or warm_hints.json would miss", 0},
    {"no-drivers", NULL, "leave out the sites in drivers and system libraries", 0},
    {"ignore-unseen-heaps", NULL, "judge what was recorded, though the game may have other heaps",
     0},
    {"exit-status", "N", "a status besides 0 with which the game ends when all is well", 0},
    {"frames", "A:B", "judge only frames A to B, both included; misses are of the whole run", 0},
    {"loading", "N", "take the first N frames as loading (default: detected)", 0},
    {"fps", "N", "frames a second, for a log that has only times (default 60)", 0},
    {"default-size", "BYTES", "the size of types whose file gives none (default 64)", 0},
    PB_COLUMN_OPTION,
    PB_WRAPPER_OPTION,
    PB_OWN_OPTION,
    PB_FORMAT_OPTION,
    {0}};

const pb_command pb_check_command = {
    .name = "check",
    .operands = "WORKLOAD",
    .summary = "Fail a build whose recording or event log allocates more than it should",
    .details =
        "Judges counts, not times, so it holds on a noisy machine. Exits with 3 and names the "
        "sites if a rule is broken, and with 1 if it cannot tell, as when the game crashed.",
    .options = {options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run};
