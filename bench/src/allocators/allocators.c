#include "allocators/allocators.h"

#include "allocators/comparison.h"
#include "allocators/plan.h"
#include "game/executable.h"
#include "game/hyperfine.h"
#include "game/quoting.h"
#include "game/scratch.h"
#include "game/timer.h"
#include "system/machine.h"
#include "system/message.h"
#include "system/output.h"
#include "system/preload.h"

#include <scenarios/pbt.h>

#include <stdlib.h>
#include <string.h>

static const double budget_seconds = 50;
/* Enough play for a genre to reach its full load, and for seven of them to fit the budget. */
static const double default_play_seconds = 20;

typedef struct comparison_list {
    const pb_allocators_request *request;
    pb_comparison_settings settings;
    char *hyperfine; /* its version */
    rp_race *results;
    size_t count;
} comparison_list;

static bool store_trace(const char *workload, pb_workload_request request, const pb_scratch *file) {
    if (request.simulation.seconds == 0 && sc_genre_find(workload) != NULL) {
        request.simulation.seconds = default_play_seconds;
    }
    sc_trace trace;
    if (!pb_workload_load(workload, &request, &trace)) {
        return false;
    }
    sc_error error;
    const bool stored = sc_pbt_write(&trace, file->file, &error);
    sc_trace_free(&trace);
    if (!stored) {
        return pb_error("cannot store %s: %s", workload, error.message);
    }
    return true;
}

/* Processor time, which other programs disturb less. */
static bool time_replays(const pb_scratch *trace, const pb_allocator *system, const char *replays,
                         double *seconds) {
    const char *argv[] = {pb_self_path(), "replay", trace->path, "--repeat", replays, NULL};
    const pb_launch launch = {.argv = argv, .allocator = system};
    pb_timing timing;
    pb_game replay = {.isolation.real_files = true};
    const bool timed = pb_time_good_runs(&launch, &replay, 1, &timing);
    pb_game_free(&replay);
    if (!timed) {
        return false;
    }
    *seconds = timing.user_seconds + timing.system_seconds;
    return true;
}

static bool compare_replays(const comparison_list *list, const pb_scratch *trace, rp_race *result) {
    const pb_allocator *system = &list->settings.allocators->items[0];
    double once_seconds = 0;
    if (!time_replays(trace, system, "1", &once_seconds)) {
        return false;
    }
    double five_times_seconds = 0;
    if (!time_replays(trace, system, "5", &five_times_seconds)) {
        return false;
    }
    result->replays = pb_replays_in_process(once_seconds, five_times_seconds);
    const rp_number replays = rp_fixed(result->replays, 0);
    const char *argv[] = {pb_self_path(), "replay", trace->path, "--repeat", replays.text, NULL};
    return pb_compare_allocators(argv, &list->settings, result);
}

static bool compare_workload(const comparison_list *list, const char *workload, rp_race *result) {
    result->title = sc_copy_text(workload);
    pb_progress_label(list->settings.progress, workload);
    pb_scratch trace;
    if (!pb_scratch_open(&trace)) {
        return false;
    }
    bool compared = false;
    if (store_trace(workload, list->request->workload, &trace)) {
        compared = compare_replays(list, &trace, result);
    }
    pb_scratch_close(&trace);
    return compared;
}

static size_t count_comparisons(const pb_allocators_request *request) {
    if (request->command != NULL) {
        return 1;
    }
    return request->workloads.count > 0 ? request->workloads.count : sc_genre_count();
}

static bool compare_all(const comparison_list *list) {
    const pb_allocators_request *request = list->request;
    if (request->command != NULL) {
        list->results[0].title = pb_quote_words(request->command);
        pb_progress_label(list->settings.progress, basename(request->command[0]));
        return pb_compare_allocators(request->command, &list->settings, &list->results[0]);
    }
    for (size_t i = 0; i < list->count; i++) {
        const char *workload =
            request->workloads.count > 0 ? request->workloads.items[i] : sc_genre_at(i)->name;
        if (!compare_workload(list, workload, &list->results[i])) {
            return false;
        }
    }
    return true;
}

static bool publish(const comparison_list *list) {
    const char *folder = list->request->folder;
    rp_results facts = {0};
    pb_describe_run(list->settings.allocators, &facts);
    pb_add_fact(&facts.versions, "timer", "%s", list->hyperfine);
    const bool written =
        rp_write_allocators(list->results, list->count, &facts, PB_DESTINATION(folder));
    rp_results_free(&facts);
    if (!pb_output_finish(written)) {
        return false;
    }
    if (!rp_write_allocators_terminal(stdout, list->results, list->count)) {
        return false;
    }
    fflush(stdout);
    pb_notice("wrote allocators.csv and allocators.md in %s", folder);
    return true;
}

static bool run_comparisons(comparison_list *list) {
    const pb_allocators_request *request = list->request;
    if (request->command != NULL && !pb_command_runs(request->command[0])) {
        return false;
    }
    list->hyperfine = pb_hyperfine_version();
    if (list->hyperfine == NULL) {
        return pb_error("comparing allocators needs hyperfine 1.13 or later (Debian package: "
                        "hyperfine); poolbench race works without it");
    }
    list->settings.game.has_hyperfine = true;
    list->settings.game.isolation.real_files |= request->command == NULL; /* a replay writes none */
    if (!pb_output_prepare(request->folder)) {
        return false;
    }
    pb_progress_start(list->settings.progress, (double)list->count);
    const bool compared = compare_all(list);
    pb_progress_finish(list->settings.progress);
    if (!compared) {
        return false;
    }
    return publish(list);
}

bool pb_allocators_run(const pb_allocators_request *request) {
    const size_t count = count_comparisons(request);
    pb_progress progress;
    comparison_list list = {.request = request,
                            .settings = {.allocators = request->allocators,
                                         .game = request->game,
                                         .rounds = request->rounds,
                                         .budget_seconds = budget_seconds / (double)count,
                                         .progress = &progress},
                            .results = sc_alloc(count, sizeof *list.results),
                            .count = count};
    const bool answered = run_comparisons(&list);
    for (size_t i = 0; i < count; i++) {
        free(list.results[i].title);
        free(list.results[i].entrants);
    }
    free(list.results);
    free(list.hyperfine);
    return answered;
}
