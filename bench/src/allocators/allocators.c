#include "allocators/allocators.h"

#include "allocators/comparison.h"
#include "allocators/hyperfine.h"
#include "allocators/scratch.h"
#include "system/machine.h"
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

typedef struct comparisons {
    const pb_allocators_request *request;
    pb_comparison_settings settings;
    rp_race *comparisons;
    size_t count;
} comparisons;

static bool store_trace(const char *workload, const pb_workload_request *request,
                        const pb_scratch *file) {
    sc_trace trace;
    pb_workload_request own = *request;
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
    const pb_runner runner = {argv, .allocator = system};
    const pb_match match = {0};
    if (!pb_hyperfine_time(&runner, &match, 1, &once)) {
        return 0;
    }
    argv[4] = "5";
    if (!pb_hyperfine_time(&runner, &match, 1, &often)) {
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

static bool compare_workload(const comparisons *own, const char *workload, rp_race *comparison) {
    pb_scratch trace = {0};
    double repeats = 0;
    pb_progress_label(own->settings.progress, workload);
    if (pb_scratch_open(&trace) && store_trace(workload, &own->request->workload, &trace)) {
        repeats = choose_repeats(&trace, &own->settings.allocators->items[0]);
    }
    const rp_number count = rp_fixed(repeats, 0);
    const char *argv[] = {pb_self_path(), "replay", trace.path, "--repeat", count.text, NULL};
    comparison->title = sc_copy_text(workload);
    const bool sound = repeats > 0 && pb_compare_allocators(argv, &own->settings, comparison);
    comparison->replays = repeats;
    pb_scratch_close(&trace);
    return sound;
}

static bool compare_all(comparisons *own, const char *const *program) {
    own->count = program != NULL                     ? 1
                 : own->request->workloads.count > 0 ? own->request->workloads.count
                                                     : sc_genre_count();
    own->comparisons = sc_alloc(own->count, sizeof *own->comparisons);
    own->settings.budget_seconds = budget_seconds / (double)own->count;
    pb_progress_start(own->settings.progress, (double)own->count);
    bool sound = true;
    if (program != NULL) {
        own->comparisons->title = pb_quote_words(program);
        pb_progress_label(own->settings.progress, basename(program[0]));
        sound = pb_compare_allocators(program, &own->settings, own->comparisons);
    }
    for (size_t i = 0; sound && program == NULL && i < own->count; i++) {
        const char *name = own->request->workloads.count > 0 ? own->request->workloads.items[i]
                                                             : sc_genre_at(i)->name;
        sound = compare_workload(own, name, &own->comparisons[i]);
    }
    pb_progress_finish(own->settings.progress);
    return sound;
}

static bool write_files(const comparisons *own, const char *hyperfine, const char *folder) {
    FILE *csv = pb_output_open(folder, "allocators.csv");
    FILE *markdown = csv != NULL ? pb_output_open(folder, "allocators.md") : NULL;
    if (markdown == NULL) {
        return false;
    }
    rp_results run = {0};
    pb_describe_run(own->settings.allocators, &run);
    pb_add_fact(&run.versions, "timer", "%s", hyperfine);
    rp_write_allocators_csv(csv, own->comparisons, own->count);
    const bool written = rp_write_allocators_markdown(markdown, own->comparisons, own->count, &run);
    rp_results_free(&run);
    return written ? pb_output_commit() : pb_error("cannot write the results in %s", folder);
}

bool pb_allocators_run(const pb_allocators_request *request) {
    if (request->command != NULL && !pb_command_runs(request->command[0])) {
        return false;
    }
    pb_progress progress;
    comparisons own = {.request = request,
                       .settings = {.allocators = request->allocators,
                                    .match = request->match,
                                    .rounds = request->rounds,
                                    .progress = &progress}};
    char *hyperfine = pb_hyperfine_version();
    own.settings.match.has_hyperfine = hyperfine != NULL;
    const bool sound =
        (hyperfine != NULL || pb_error("comparing allocators needs hyperfine 1.13 or later (Debian "
                                       "package: hyperfine); poolbench race works without it")) &&
        pb_output_prepare(request->folder) && compare_all(&own, request->command) &&
        write_files(&own, hyperfine, request->folder) &&
        rp_write_allocators_terminal(stdout, own.comparisons, own.count);
    for (size_t i = 0; i < own.count; i++) {
        free(own.comparisons[i].title);
        free(own.comparisons[i].entrants);
    }
    free(own.comparisons);
    free(hyperfine);
    if (sound) {
        fflush(stdout);
        pb_notice("wrote allocators.csv and allocators.md in %s", request->folder);
    }
    return sound;
}
