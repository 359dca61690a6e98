#include "run/run.h"

#include "run/report_files.h"
#include "sizing/tuning_file.h"
#include "system/machine.h"
#include "system/message.h"
#include "system/output.h"
#include "workload/sample.h"

#include <reports/terminal.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const pb_measure_settings FULL = {.rounds = 8, .max_rounds = 60, .budget_seconds = 15};
static const pb_measure_settings QUICK = {.rounds = 3, .max_rounds = 10, .budget_seconds = 2};

static const double QUICK_GENRE_SECONDS = 20;

typedef struct loaded {
    const pb_run_request *request;
    bool shortened; /* a genre, for a quick run */
    sc_trace *traces;
    pb_pool_size **sizes; /* for each trace: those of the tuning file, or NULL */
    size_t trace_count;
} loaded;

/* Two logs in different folders may have one name, and reports tell scenarios apart by it. */
static void make_name_unique(const loaded *own, const sc_trace *end, sc_outline *trace) {
    char *given = sc_copy_text(trace->name);
    size_t copy = 1;
    for (const sc_trace *other = own->traces; other < end;) {
        if (strcmp(other++->outline.name, trace->name) == 0) {
            free(trace->name);
            trace->name = sc_format("%s (%zu)", given, ++copy);
            other = own->traces;
        }
    }
    free(given);
}

static bool add_workload(loaded *own, const char *workload) {
    sc_trace *trace = &own->traces[own->trace_count];
    pb_workload_request options = own->request->workload;
    if (own->request->quick && options.simulation.seconds == 0 && !options.has_frames &&
        sc_genre_find(workload)) {
        options.simulation.seconds = QUICK_GENRE_SECONDS;
        own->shortened = true;
    }
    pb_workload opened;
    if (!pb_workload_open(workload, &options, &opened)) {
        return false;
    }
    own->trace_count++;
    make_name_unique(own, trace, opened.outline);
    const bool held = pb_sample_recording(&opened, &options, own->request->quick) &&
                      pb_workload_finish(&opened, trace);
    pb_workload_close(&opened);
    return held && pb_measure_accepts(trace);
}

/* The ring fits no whole genre, so it is measured on one type of one. */
static bool add_decals(loaded *own) {
    const sc_trace *survival = own->traces;
    while (strcmp(survival->outline.name, "survival") != 0) {
        survival++;
    }
    for (uint32_t type = 0; type < survival->outline.type_count; type++) {
        if (strcmp(survival->outline.types[type].name, "decal") == 0 &&
            survival->outline.types[type].spawns > 0) {
            sc_trace *decals = &own->traces[own->trace_count];
            sc_error error;
            if (!sc_trace_select(survival,
                                 (sc_selection){&type, 1, 0, survival->outline.frame_count}, decals,
                                 &error)) {
                return pb_error("%s", error.message);
            }
            own->trace_count++;
            free(decals->outline.name);
            decals->outline.name = sc_copy_text("survival_decals");
        }
    }
    return true;
}

/* All of them before any is measured, so that a bad one costs no time. */
static bool load(loaded *own) {
    const pb_run_request *request = own->request;
    const size_t count = pb_workload_count(request->workloads);
    own->traces = sc_alloc(count + 1, sizeof *own->traces);
    own->sizes = sc_alloc(count + 1, sizeof(pb_pool_size *));
    bool good = true;
    for (size_t i = 0; good && i < count; i++) {
        good = add_workload(own, pb_workload_name(request->workloads, i));
    }
    rp_tuning_file file = {0};
    good = good && (request->workloads.count > 0 || !request->lineup.all || add_decals(own)) &&
           (!request->tuning_path || pb_tuning_file_read(request->tuning_path, &file));
    for (size_t i = 0; request->tuning_path && good && i < own->trace_count; i++) {
        own->sizes[i] = pb_tuning_file_sizes(&file, &own->traces[i].outline);
        good = own->sizes[i] != NULL;
    }
    rp_tuning_file_free(&file);
    return good;
}

static void describe_settings(const loaded *own, const pb_measure_settings *settings,
                              rp_facts *facts) {
    const sc_simulation *simulation = &own->request->workload.simulation;
    pb_add_fact(facts, "scale", "%g", simulation->scale > 0 ? simulation->scale : 1);
    if (simulation->seconds > 0 || own->shortened) {
        pb_add_fact(facts, "seconds", "%g",
                    own->shortened ? QUICK_GENRE_SECONDS : simulation->seconds);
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

static bool measure(const loaded *own, rp_results *results) {
    const pb_run_request *request = own->request;
    const size_t count = own->trace_count;
    pb_progress progress;
    pb_measure_settings settings = request->quick ? QUICK : FULL;
    settings.passes = PB_PASS_ALL;
    settings.aged_heap = request->aged_heap;
    settings.evict_bytes = request->evict_bytes;
    settings.progress = &progress;
    if (request->rounds) {
        settings.rounds = settings.max_rounds = request->rounds;
    }
    describe_settings(own, &settings, &results->settings);
    pb_describe_run(&request->lineup.allocators, results);

    pb_measure_job *jobs = sc_alloc(count, sizeof *jobs);
    pb_pool_size **tuned = sc_alloc(count, sizeof(pb_pool_size *));
    for (size_t i = 0; i < count; i++) {
        tuned[i] = pb_tuned_sizes(&own->traces[i]);
        jobs[i] = pb_lineup_job(&request->lineup, &own->traces[i], own->sizes[i], tuned[i]);
    }
    results->scenarios = sc_alloc(count, sizeof *results->scenarios);
    results->scenario_count = count;
    char *label =
        count == 1 ? sc_copy_text(own->traces->outline.name) : sc_format("%zu workloads", count);
    pb_progress_start(&progress, (double)count);
    pb_progress_label(&progress, label);
    const bool measured = pb_measure_together(jobs, count, &settings, results->scenarios);
    pb_progress_finish(&progress);
    for (size_t i = 0; i < count; i++) {
        if (measured) {
            results->scenarios[i].tuned = own->sizes[i] != NULL;
            pb_lineup_complete(&request->lineup, &jobs[i], &results->scenarios[i]);
        }
        free(jobs[i].entrants);
        free(tuned[i]);
    }
    free(label);
    free(jobs);
    free((void *)tuned);
    return measured;
}

bool pb_run_workloads(const pb_run_request *request) {
    loaded own = {.request = request};
    rp_results results = {0};
    bool done = load(&own) && pb_output_prepare(request->folder) && measure(&own, &results);
    if (done) {
        done = pb_write_reports(request->folder, &results);
        rp_write_terminal(stdout, &results);
        fflush(stdout);
    }
    if (done) {
        pb_notice("the reports are in %s: report.html, report.md and results.csv", request->folder);
    }
    rp_results_free(&results);
    for (size_t i = 0; i < own.trace_count; i++) {
        sc_trace_free(&own.traces[i]);
        free(own.sizes[i]);
    }
    free(own.sizes);
    free(own.traces);
    return done;
}
