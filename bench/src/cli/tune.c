/* `poolbench tune`. */
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "cli/tune_inputs.h"
#include "system/memory.h"
#include "system/message.h"
#include "system/output.h"
#include "tune/timing.h"

#include <reports/text.h>

#include <stdlib.h>

static const struct {
    const char *name;
    bool (*write)(FILE *out, const rp_tuning *tuning);
} files[] = {{"tuning.md", rp_write_tuning_markdown},
             {"tuning.csv", rp_write_tuning_csv},
             {"pool_tuning.h", rp_write_tuning_header},
             {"warm_hints.json", rp_write_warm_hints}};

static bool write_curves(const rp_tuned_scenario *scenario, size_t number, const char *folder) {
    char *name = pb_format(RP_CURVES_FILE, number);
    FILE *out = pb_output_open(folder, name);
    free(name);
    if (out != NULL) {
        rp_write_tuning_curves(out, scenario);
    }
    return out != NULL;
}

static bool write_files(const rp_tuning *tuning, const char *folder) {
    for (size_t i = 0; i < PB_COUNT(files); i++) {
        FILE *out = pb_output_open(folder, files[i].name);
        if (out == NULL) {
            return false;
        }
        /* Committing reports a failed write, with its cause. */
        if (!files[i].write(out, tuning) && !ferror(out)) {
            pb_out_of_memory();
        }
    }
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        if (rp_has_tuning_curves(&tuning->scenarios[s]) &&
            !write_curves(&tuning->scenarios[s], s + 1, folder)) {
            return false;
        }
    }
    return pb_output_commit();
}

static bool time_and_rank(pb_tune_job *job, const pb_allocators *allocators) {
    double work = 0;
    for (size_t s = 0; s < job->tuning.scenario_count; s++) {
        work += pb_trials_work(&job->subjects[s].trials);
    }
    pb_progress progress;
    pb_progress_start(&progress, work);
    bool measured = true;
    for (size_t s = 0; measured && s < job->tuning.scenario_count; s++) {
        rp_tuned_scenario *scenario = &job->tuning.scenarios[s];
        pb_trials *trials = &job->subjects[s].trials;
        if (trials->count > 0) {
            pb_progress_label(&progress, scenario->name);
            measured = pb_run_trials(trials, allocators, job->tuning.rounds, &progress, scenario);
        }
        pb_trials_destroy(trials);
        pb_rank_types(scenario);
    }
    pb_progress_finish(&progress);
    return measured;
}

static bool all_types_exist(const pb_declarations *declarations) {
    const char *option = NULL;
    char *unmatched = pb_declarations_unmatched(declarations, &option);
    if (unmatched == NULL) {
        return true;
    }
    pb_error("--%s: no type matches '%s'; `poolbench info WORKLOAD` lists them", option, unmatched);
    free(unmatched);
    return false;
}

static pb_exit tune(const pb_args *args, pb_tune_options *options, const pb_allocators *allocators,
                    pb_tune_job *job) {
    const char *folder = pb_arg_text(args, "out", PB_DEFAULT_OUT);
    if (!pb_tune_job_load(job, args, options)) {
        return PB_EXIT_FAILED;
    }
    if (!all_types_exist(&options->declarations)) {
        return PB_EXIT_USAGE;
    }
    if (!pb_output_prepare(folder) || !time_and_rank(job, allocators) ||
        !write_files(&job->tuning, folder) || !rp_write_tuning_terminal(stdout, &job->tuning)) {
        return PB_EXIT_FAILED;
    }
    fputs("\nWrote tuning.md, tuning.csv, pool_tuning.h and warm_hints.json in ", stdout);
    rp_write_text(stdout, RP_FORMAT_TERMINAL, folder);
    fputc('\n', stdout);
    return PB_EXIT_OK;
}

static pb_exit run_tune(const pb_args *args) {
    pb_tune_options options;
    pb_allocators allocators = {0};
    pb_tune_job job = {0};
    pb_exit status = PB_EXIT_USAGE;
    if (pb_tune_options_parse(args, &options)) {
        status = pb_arg_allocators(args, &allocators);
    }
    if (status == PB_EXIT_OK) {
        status = tune(args, &options, &allocators, &job);
    }
    pb_tune_job_destroy(&job);
    pb_allocators_free(&allocators);
    pb_declarations_destroy(&options.declarations);
    return status;
}

const pb_command pb_tune_command = {
    .name = "tune",
    .operands = "[WORKLOAD...]",
    .summary = "Say for each object type whether to pool it, in which pool, and how large",
    .details =
        "Writes tuning.md, tuning.csv, pool_tuning.h and warm_hints.json. Without a WORKLOAD "
        "it tunes every genre. Each genre and scenario file is a scenario of its own; logs "
        "and recordings tune together, as runs of one game.",
    .options = {pb_tune_option_table, pb_workload_option_table},
    .max_operands = SIZE_MAX,
    .run = run_tune};
