/* `poolbench allocators` */
#include "allocators/allocators.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "cli/workload_options.h"
#include "system/message.h"
#include "system/output.h"

#include <string.h>

static const pb_option options[] = {
    {"allocator", "A,B",
     "names or library paths, each with any :NAME=VALUE settings, such as "
     "jemalloc:MALLOC_CONF=narenas:1 (default: all that are installed)",
     0},
    {"rounds", "N", "timed rounds (default: 5 to 30, as fit in about a minute)", 0},
    {"program", "NAME", "when COMMAND starts several programs, prove and weigh only this one", 0},
    {"workload", "A,B", "without a COMMAND: these workloads, not all the built-in ones", 0},
    {"out", "DIR", "where the files go (default: " PB_DEFAULT_OUT ")", 0},
    {0}};

static bool parse_for_command(const pb_args *args, pb_allocators_request *request) {
    for (const pb_option *option = pb_workload_option_table; option->name != NULL; option++) {
        if (pb_arg_given(args, option->name) && strcmp(option->name, "frames") != 0 &&
            strcmp(option->name, "seconds") != 0) {
            return pb_error("--%s is for workloads, not for a command", option->name);
        }
    }
    if (pb_arg_given(args, "workload")) {
        return pb_error("give --workload or a command, not both");
    }
    return pb_arg_game(args, &request->game);
}

static bool parse_for_workloads(const pb_args *args, pb_allocators_request *request) {
    if (pb_arg_given(args, "program")) {
        return pb_error("--program needs a command after --");
    }
    if (!pb_arg_workload(args, &request->workload)) {
        return false;
    }
    return pb_arg_list(args, "workload", &request->workloads);
}

static bool parse(const pb_args *args, pb_allocators_request *request) {
    *request = (pb_allocators_request){.command = (const char *const *)args->program,
                                       .folder = pb_arg_text(args, "out", PB_DEFAULT_OUT)};
    if (args->operand_count > 0) {
        return pb_error("put -- before the command, as in: poolbench allocators -- %s",
                        args->operands[0]);
    }
    uint64_t rounds = 0;
    if (!pb_arg_integer(args, "rounds", 2, PB_MAX_COMPARISON_ROUNDS, &rounds)) {
        return false;
    }
    request->rounds = (uint32_t)rounds;
    if (args->program != NULL) {
        return parse_for_command(args, request);
    }
    return parse_for_workloads(args, request);
}

static pb_exit run(const pb_args *args) {
    pb_allocators_request request;
    if (!parse(args, &request)) {
        return PB_EXIT_USAGE;
    }
    pb_allocators allocators = {0};
    pb_exit status = pb_arg_allocators(args, &allocators);
    if (status == PB_EXIT_OK) {
        request.allocators = &allocators;
        status = pb_exit_of(pb_allocators_run(&request));
    }
    pb_allocators_free(&allocators);
    return status;
}

const pb_command pb_allocators_command = {
    .name = "allocators",
    .operands = "[-- COMMAND...]",
    .summary = "Time a whole program under each malloc",
    .details =
        "Runs COMMAND under the system malloc and each other allocator, through hyperfine, "
        "and writes allocators.csv and allocators.md. COMMAND must end by itself, or be ended "
        "by --frames N or --seconds S; it runs many times, with no input and no shell, in a "
        "throw-away view of your files. Without one, the built-in workloads are replayed on malloc "
        "as whole processes, 20 s of play each.",
    .options = {options, pb_copy_option_table, pb_workload_option_table},
    .max_operands = SIZE_MAX,
    .takes_program = true,
    .run = run};
