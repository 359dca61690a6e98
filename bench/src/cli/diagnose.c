/* `poolbench diagnose` */
#include "diagnose/diagnose.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "system/message.h"
#include "system/output.h"

static bool parse(const pb_args *args, pb_race_request *request) {
    if (args->operand_count > 0 || args->program == NULL) {
        return pb_error(
            "diagnose needs a command after --, as in: poolbench diagnose -- ./game --benchmark");
    }
    return pb_arg_race(args, request);
}

static pb_exit run(const pb_args *args) {
    pb_race_request request = {0};
    if (!parse(args, &request)) {
        return PB_EXIT_USAGE;
    }
    pb_allocators allocators = {0};
    pb_exit status = pb_arg_allocators(args, &allocators);
    if (status == PB_EXIT_OK) {
        request.allocators = &allocators;
        status = pb_exit_of(pb_diagnose(&request));
    }
    pb_allocators_free(&allocators);
    return status;
}

static const pb_option options[] = {
    {"frames", "N", "end the game after N presented or marked frames", 0},
    {"seconds", "S", "end the game after S seconds", 0},
    {"quick", NULL, "race the mallocs without their settings, in about half the time", 0},
    {"loading", "N", "take the first N frames as loading (default: marked, or detected)", 0},
    {"allocator", "A,B", "race only these mallocs (default: all that are installed)", 0},
    {"one-at-a-time", NULL, "for a game whose copies cannot run beside each other; noisier", 0},
    {"program", "NAME", "when COMMAND starts several programs, the one that is the game", 0},
    {"out", "DIR", "where the files go (default: " PB_DEFAULT_OUT ")", 0},
    {0}};

const pb_command pb_diagnose_command = {
    .name = "diagnose",
    .operands = "-- COMMAND...",
    .summary = "Record, profile, tune and race an unmodified game, and say what to change",
    .details = "Ends with what allocation costs, the proven line to ship, the code worth changing "
               "and the line for CI. Writes diagnosis.html and diagnosis.md beside recording.pbt "
               "and the files of profile, tune and race. COMMAND runs about a hundred times, with "
               "no input and no shell, in a throw-away view of your files.",
    .options = {options, pb_copy_option_table},
    .max_operands = SIZE_MAX,
    .takes_program = true,
    .run = run};
