/* `poolbench allocators` */
#include "allocators/hyperfine.h"
#include "allocators/report.h"
#include "allocators/scratch.h"
#include "cli/allocator_option.h"
#include "cli/commands.h"
#include "cli/workload_options.h"
#include "system/machine.h"
#include "system/memory.h"
#include "system/message.h"
#include "system/output.h"
#include "system/preload.h"

#include <scenarios/pbt.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double budget_seconds = 50;
/* A replay is repeated until loading its trace is at most this share of the process. */
static const double loading_share = 0.1;
static const double least_replay_seconds = 0.1;
/* Enough play for a genre to reach its full load, and for seven of them to fit the budget. */
static const double default_play_seconds = 20;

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

typedef struct session {
    pb_comparison_settings settings;
    pb_workload_request workload_options;
    pb_list workloads;
    pb_comparison *comparisons;
    size_t count;
} session;

static bool store_trace(const char *workload, const pb_workload_request *workload_options,
                        const pb_scratch *file) {
    sc_trace trace;
    pb_workload_request own = *workload_options;
    if (own.simulation.seconds == 0 && sc_genre_find(workload) != NULL) {
        own.simulation.seconds = default_play_seconds;
    }
    if (!pb_workload_load(workload, &own, &trace)) {
        return false;
    }
    sc_error error;
    const bool stored = sc_pbt_write(&trace, file->file, &error) ||
                        pb_error("cannot store %s: %s", workload, error.message);
    sc_trace_free(&trace);
    return stored;
}

/* Gives 0 after reporting. */
static double choose_repeats(const pb_scratch *trace, const pb_allocator *system) {
    pb_timing once;
    pb_timing often;
    const char *argv[] = {pb_self_path(), "replay", trace->path, "--repeat", "1", NULL};
    if (!pb_hyperfine_time(argv, system, 1, &once)) {
        return 0;
    }
    argv[4] = "5";
    if (!pb_hyperfine_time(argv, system, 1, &often)) {
        return 0;
    }
    /* Processor time, which other programs disturb less. The floor is for a trace of nothing. */
    const double first_seconds = once.user_seconds + once.system_seconds;
    const double pass_seconds =
        fmax((often.user_seconds + often.system_seconds - first_seconds) / 4, first_seconds / 20);
    const double loading_seconds = first_seconds - pass_seconds;
    return ceil(fmax(least_replay_seconds, loading_seconds / loading_share - loading_seconds) /
                fmax(pass_seconds, 1e-4));
}

static bool compare_workload(const session *own, const char *workload, pb_comparison *comparison) {
    pb_scratch trace = {0};
    double repeats = 0;
    pb_progress_label(own->settings.progress, workload);
    if (pb_scratch_open(&trace) && store_trace(workload, &own->workload_options, &trace)) {
        repeats = choose_repeats(&trace, &own->settings.allocators->items[0]);
    }
    const rp_number count = rp_fixed(repeats, 0);
    const char *argv[] = {pb_self_path(), "replay", trace.path, "--repeat", count.text, NULL};
    comparison->title = pb_copy_text(workload);
    const bool sound = repeats > 0 && pb_compare_allocators(argv, &own->settings, comparison);
    comparison->replays = repeats;
    pb_scratch_close(&trace);
    return sound;
}

static bool compare_all(session *own, char **program) {
    own->count = program != NULL            ? 1
                 : own->workloads.count > 0 ? own->workloads.count
                                            : sc_genre_count();
    own->comparisons = pb_alloc(own->count, sizeof *own->comparisons);
    own->settings.budget_seconds = budget_seconds / (double)own->count;
    pb_progress_start(own->settings.progress, (double)own->count);
    bool sound = true;
    if (program != NULL) {
        own->comparisons->title = pb_quote_words((const char *const *)program);
        pb_progress_label(own->settings.progress, basename(program[0]));
        sound =
            pb_compare_allocators((const char *const *)program, &own->settings, own->comparisons);
    }
    for (size_t i = 0; sound && program == NULL && i < own->count; i++) {
        const char *name =
            own->workloads.count > 0 ? own->workloads.items[i] : sc_genre_at(i)->name;
        sound = compare_workload(own, name, &own->comparisons[i]);
    }
    pb_progress_finish(own->settings.progress);
    return sound;
}

static bool write_files(const session *own, const char *hyperfine, const char *folder) {
    FILE *csv = pb_output_open(folder, "allocators.csv");
    FILE *markdown = csv != NULL ? pb_output_open(folder, "allocators.md") : NULL;
    if (markdown == NULL) {
        return false;
    }
    rp_results run = {0};
    pb_describe_run(own->settings.allocators, &run);
    pb_add_fact(&run.versions, "timer", "%s", hyperfine);
    pb_comparisons_write_csv(csv, own->comparisons, own->count);
    const bool written =
        pb_comparisons_write_markdown(markdown, own->comparisons, own->count, &run);
    rp_results_free(&run);
    return written ? pb_output_commit() : pb_error("cannot write the results in %s", folder);
}

static bool measure(session *own, char **program, const char *folder) {
    char *hyperfine = pb_hyperfine_version();
    const bool sound = hyperfine != NULL && pb_output_prepare(folder) &&
                       compare_all(own, program) && write_files(own, hyperfine, folder);
    rp_document terminal = {.out = stdout, .format = RP_FORMAT_TERMINAL};
    for (size_t i = 0; i < own->count; i++) {
        if (sound) {
            pb_comparison_describe(&terminal, &own->comparisons[i]);
        }
        free(own->comparisons[i].title);
    }
    free(own->comparisons);
    free(hyperfine);
    if (!rp_document_finish(&terminal) || !sound) {
        return false;
    }
    fflush(stdout);
    pb_notice("wrote allocators.csv and allocators.md in %s", folder);
    return true;
}

static bool options_fit(const pb_args *args) {
    if (args->operand_count > 0) {
        return pb_error("put -- before the command, as in: poolbench allocators -- %s",
                        args->operands[0]);
    }
    if (args->program == NULL) {
        return !pb_arg_given(args, "program") || pb_error("--program needs a command after --");
    }
    for (const pb_option *option = pb_workload_option_table; option->name != NULL; option++) {
        if (pb_arg_given(args, option->name)) {
            return pb_error("--%s is for workloads, not for a command", option->name);
        }
    }
    return (args->program[0] != NULL || pb_error("no command follows --")) &&
           (!pb_arg_given(args, "workload") || pb_error("give --workload or a command, not both"));
}

static pb_exit run(const pb_args *args) {
    pb_progress progress;
    pb_allocators allocators = {0};
    session own = {.settings = {.allocators = &allocators,
                                .only_program = pb_arg_text(args, "program", NULL),
                                .progress = &progress}};
    uint64_t rounds = 0;
    pb_exit status = PB_EXIT_USAGE;
    if (options_fit(args) && pb_arg_integer(args, "rounds", 2, PB_MAX_COMPARISON_ROUNDS, &rounds) &&
        pb_arg_workload(args, &own.workload_options) &&
        pb_arg_list(args, "workload", &own.workloads)) {
        status = pb_arg_allocators(args, &allocators);
    }
    own.settings.rounds = (uint32_t)rounds;
    if (status == PB_EXIT_OK &&
        ((args->program != NULL && !pb_preload_reaches(args->program[0])) ||
         !measure(&own, args->program, pb_arg_text(args, "out", PB_DEFAULT_OUT)))) {
        status = PB_EXIT_FAILED;
    }
    pb_list_free(&own.workloads);
    pb_allocators_free(&allocators);
    return status;
}

const pb_command pb_allocators_command = {
    .name = "allocators",
    .operands = "[-- COMMAND...]",
    .summary = "Time a whole program under each malloc",
    .details = "Runs COMMAND under the system malloc and each other allocator, through hyperfine, "
               "and writes allocators.csv and allocators.md. COMMAND must end by itself with "
               "status 0; it runs many times, with no input and no shell. Without one, the "
               "built-in workloads are replayed on malloc as whole processes, 20 s of play each.",
    .options = {options, pb_workload_option_table},
    .max_operands = SIZE_MAX,
    .takes_program = true,
    .run = run};
