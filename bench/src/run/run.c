#include "run/run.h"

#include "replay/conditions.h"
#include "run/report_files.h"
#include "run/workloads.h"
#include "system/machine.h"
#include "system/message.h"
#include "system/output.h"

#include <reports/terminal.h>

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

static const pb_measure_settings FULL = {.rounds = 8, .max_rounds = 60, .budget_seconds = 12};
static const pb_measure_settings QUICK = {.rounds = 3, .max_rounds = 10, .budget_seconds = 2};

/* Evicting the caches takes many times as long as the frames between. */
static const uint32_t LEAST_HARDER_ROUNDS = 5;

static void describe_settings(const pb_run_request *request, const pb_workloads *workloads,
                              const pb_measure_settings *settings, rp_facts *facts) {
    const sc_simulation *simulation = &request->workload.simulation;
    const double seconds = workloads->shortened ? PB_QUICK_GENRE_SECONDS : simulation->seconds;
    pb_add_fact(facts, "scale", "%g", simulation->scale > 0 ? simulation->scale : 1);
    if (seconds > 0) {
        pb_add_fact(facts, "seconds", "%g", seconds);
    }
    pb_add_fact(facts, "seed", "%" PRIu64, simulation->seed);
    if (settings->max_rounds > settings->rounds) {
        pb_add_fact(facts, "rounds", "%u to %u, within %g s a workload", settings->rounds,
                    settings->max_rounds, settings->budget_seconds);
    } else {
        pb_add_fact(facts, "rounds", "%u", settings->rounds);
    }
    pb_add_fact(facts, "heap", "%s", settings->aged_heap ? "aged" : "fresh");
    pb_add_fact(facts, "cache evicted between frames", "%zu KiB", settings->evict_bytes / 1024);
}

static pb_measure_settings choose_settings(const pb_run_request *request, pb_progress *progress) {
    pb_measure_settings settings = request->quick ? QUICK : FULL;
    settings.passes = PB_PASS_ALL;
    settings.aged_heap = request->aged_heap;
    settings.evict_bytes = request->evict_bytes;
    settings.progress = progress;
    if (request->rounds) {
        settings.rounds = request->rounds;
        settings.max_rounds = request->rounds;
    }
    return settings;
}

/* Measures the first `count` workloads, and fills a scenario for each. */
static bool measure(const pb_lineup *lineup, const pb_workloads *workloads, size_t count,
                    const pb_measure_settings *settings, rp_scenario *scenarios) {
    pb_measure_job *jobs = sc_alloc(count, sizeof *jobs);
    pb_pool_size **tuned = sc_alloc(count, sizeof(pb_pool_size *));
    for (size_t i = 0; i < count; i++) {
        tuned[i] = pb_tuned_sizes(&workloads->traces[i]);
        jobs[i] = pb_lineup_job(lineup, &workloads->traces[i], workloads->sizes[i], tuned[i]);
    }
    const bool measured = pb_measure_together(jobs, count, settings, scenarios);
    for (size_t i = 0; i < count; i++) {
        if (measured) {
            scenarios[i].tuned = workloads->sizes[i] != NULL;
            pb_lineup_complete(lineup, &jobs[i], &scenarios[i]);
        }
        free(jobs[i].entrants);
        free(tuned[i]);
    }
    free(jobs);
    free((void *)tuned);
    return measured;
}

/* A run of all genres repeats the leading ones in the conditions of a long session. */
static size_t count_harder_scenarios(const pb_run_request *request) {
    const bool plain =
        request->workloads.count == 0 && !request->aged_heap && request->evict_bytes == 0;
    return plain ? RP_LEADING_SCENARIOS : 0;
}

static bool measure_harder(const pb_run_request *request, const pb_workloads *workloads,
                           size_t count, pb_measure_settings settings, rp_scenario *scenarios) {
    settings.aged_heap = true;
    settings.evict_bytes = pb_core_cache_bytes();
    settings.passes &= ~(uint32_t)PB_PASS_WARM;
    if (request->rounds == 0) {
        settings.rounds = MIN(settings.rounds, LEAST_HARDER_ROUNDS);
    }
    const pb_lineup lineup = pb_lineup_of_main_pools(&request->lineup);
    if (!measure(&lineup, workloads, count, &settings, scenarios)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        char *name = sc_format("%s_aged", scenarios[i].name);
        free(scenarios[i].name);
        scenarios[i].name = name;
    }
    return true;
}

static bool measure_all(const pb_run_request *request, const pb_workloads *workloads,
                        rp_results *results) {
    const size_t count = workloads->count;
    const size_t harder_count = count_harder_scenarios(request);
    pb_progress progress;
    const pb_measure_settings settings = choose_settings(request, &progress);
    describe_settings(request, workloads, &settings, &results->settings);
    pb_describe_run(&request->lineup.allocators, results);
    results->scenario_count = count + harder_count;
    results->scenarios = sc_alloc(results->scenario_count, sizeof *results->scenarios);

    char *label = count == 1 ? sc_copy_text(workloads->traces->outline.name)
                             : sc_format("%zu workloads", count);
    pb_progress_start(&progress, (double)results->scenario_count);
    pb_progress_label(&progress, label);
    bool measured = measure(&request->lineup, workloads, count, &settings, results->scenarios);
    if (measured && harder_count > 0) {
        measured =
            measure_harder(request, workloads, harder_count, settings, results->scenarios + count);
    }
    pb_progress_finish(&progress);
    free(label);
    return measured;
}

static bool measure_and_report(const pb_run_request *request, const pb_workloads *workloads,
                               rp_results *results) {
    if (!pb_output_prepare(request->folder)) {
        return false;
    }
    if (!measure_all(request, workloads, results)) {
        return false;
    }
    const bool written = pb_write_reports(request->folder, results);
    rp_write_terminal(stdout, results);
    fflush(stdout);
    if (written) {
        pb_notice("the report is %s/report.html, beside report.md and results.csv",
                  request->folder);
    }
    return written;
}

bool pb_run_workloads(const pb_run_request *request) {
    pb_workloads workloads;
    rp_results results = {0};
    bool done = pb_workloads_load(request, &workloads);
    if (done) {
        done = measure_and_report(request, &workloads, &results);
    }
    rp_results_free(&results);
    pb_workloads_free(&workloads);
    return done;
}
