/* `poolbench run`: measures workloads on the strategies and writes the reports. */
#include "cli/commands.h"
#include "cli/lineup.h"
#include "cli/report_files.h"
#include "cli/workload_options.h"
#include "system/machine.h"
#include "system/memory.h"
#include "system/message.h"
#include "system/output.h"
#include "tune/tuning_file.h"
#include "workload/sample.h"

#include <reports/terminal.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const pb_measure_settings FULL = {.rounds = 8, .max_rounds = 60, .budget_seconds = 15};
static const pb_measure_settings QUICK = {.rounds = 3, .max_rounds = 10, .budget_seconds = 2};

static const double QUICK_GENRE_SECONDS = 20;

typedef struct request {
    bool quick;
    bool shortened; /* a genre, because of that */
    pb_workload_request workload;
    pb_measure_settings settings;
    pb_lineup lineup;
    sc_trace *traces;
    pb_pool_size **sizes; /* for each trace: those of --tuning, or NULL */
    size_t trace_count;
} request;

static bool parse_settings(const pb_args *args, pb_measure_settings *settings) {
    *settings = pb_arg_given(args, "quick") ? QUICK : FULL;
    settings->passes = PB_PASS_ALL;
    settings->aged_heap = pb_arg_given(args, "aged-heap");
    uint64_t rounds = 0;
    uint64_t evict_kib = 0;
    if (!pb_arg_integer(args, "rounds", 2, 1000, &rounds) ||
        !pb_arg_integer(args, "evict-cache", 0, 1 << 20, &evict_kib)) {
        return false;
    }
    settings->evict_bytes = evict_kib * 1024;
    if (rounds) {
        settings->rounds = settings->max_rounds = (uint32_t)rounds;
    }
    return true;
}

/* Two logs in different folders may have one name, and reports tell scenarios apart by it. */
static void make_name_unique(const request *asked, sc_trace *trace) {
    char *given = pb_copy_text(trace->name);
    size_t copy = 1;
    for (const sc_trace *other = asked->traces; other < trace;) {
        if (strcmp(other++->name, trace->name) == 0) {
            free(trace->name);
            trace->name = pb_format("%s (%zu)", given, ++copy);
            other = asked->traces;
        }
    }
    free(given);
}

static bool add_workload(request *asked, const char *workload) {
    sc_trace *trace = &asked->traces[asked->trace_count];
    pb_workload_request options = asked->workload;
    if (asked->quick && options.simulation.seconds == 0 && !options.has_frames &&
        sc_genre_find(workload)) {
        options.simulation.seconds = QUICK_GENRE_SECONDS;
        asked->shortened = true;
    }
    if (!pb_workload_load(workload, &options, trace)) {
        return false;
    }
    asked->trace_count++;
    make_name_unique(asked, trace);
    return pb_sample_recording(trace, &options, asked->quick) && pb_measure_accepts(trace);
}

/* The ring fits no whole genre, so it is measured on one type of one. */
static bool add_decals(request *asked) {
    const sc_trace *survival = asked->traces;
    while (strcmp(survival->name, "survival") != 0) {
        survival++;
    }
    for (uint32_t type = 0; type < survival->type_count; type++) {
        if (strcmp(survival->types[type].name, "decal") == 0 && survival->types[type].spawns > 0) {
            sc_trace *decals = &asked->traces[asked->trace_count];
            sc_error error;
            if (!sc_trace_select_types(survival, &type, 1, decals, &error)) {
                return pb_error("%s", error.message);
            }
            asked->trace_count++;
            free(decals->name);
            decals->name = pb_copy_text("survival_decals");
        }
    }
    return true;
}

/* All of them before any is measured, so that a bad one costs no time. */
static bool load_workloads(const pb_args *args, request *asked) {
    size_t count = args->operand_count ? args->operand_count : sc_genre_count();
    asked->traces = pb_alloc(count + 1, sizeof *asked->traces);
    for (size_t i = 0; i < count; i++) {
        if (!add_workload(asked, args->operand_count ? args->operands[i] : sc_genre_at(i)->name)) {
            return false;
        }
    }
    return args->operand_count > 0 || !asked->lineup.all || add_decals(asked);
}

static bool load_sizes(const pb_args *args, request *asked) {
    const char *path = pb_arg_text(args, "tuning", NULL);
    asked->sizes = pb_alloc(asked->trace_count, sizeof(pb_pool_size *));
    rp_tuning_file file = {0};
    bool loaded = !path || pb_tuning_file_read(path, &file);
    for (size_t i = 0; path && loaded && i < asked->trace_count; i++) {
        asked->sizes[i] = pb_tuning_file_sizes(&file, &asked->traces[i]);
        loaded = asked->sizes[i] != NULL;
    }
    rp_tuning_file_free(&file);
    return loaded;
}

static void describe_settings(const request *asked, rp_facts *facts) {
    const sc_simulation *simulation = &asked->workload.simulation;
    const pb_measure_settings *settings = &asked->settings;
    pb_add_fact(facts, "scale", "%g", simulation->scale > 0 ? simulation->scale : 1);
    if (simulation->seconds > 0 || asked->shortened) {
        pb_add_fact(facts, "seconds", "%g",
                    asked->shortened ? QUICK_GENRE_SECONDS : simulation->seconds);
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

static bool measure_all(const request *asked, rp_results *results) {
    pb_progress progress;
    pb_progress_start(&progress, (double)asked->trace_count);
    pb_measure_settings settings = asked->settings;
    settings.progress = &progress;
    results->scenarios = pb_alloc(asked->trace_count, sizeof *results->scenarios);
    results->scenario_count = asked->trace_count;
    char *label = asked->trace_count == 1 ? pb_copy_text(asked->traces[0].name)
                                          : pb_format("%zu workloads", asked->trace_count);
    pb_progress_label(&progress, label);
    free(label);
    bool measured = pb_lineup_measure(&asked->lineup, asked->traces, asked->sizes,
                                      asked->trace_count, &settings, results->scenarios);
    pb_progress_finish(&progress);
    return measured;
}

static bool measure_and_report(const request *asked, const char *folder) {
    rp_results results = {0};
    describe_settings(asked, &results.settings);
    pb_describe_run(&asked->lineup.allocators, &results);
    bool done = measure_all(asked, &results);
    if (done) {
        done = pb_write_reports(folder, &results);
        rp_write_terminal(stdout, &results);
        fflush(stdout);
    }
    if (done) {
        pb_notice("the reports are in %s: report.html, report.md and results.csv", folder);
    }
    rp_results_free(&results);
    return done;
}

static pb_exit run(const pb_args *args) {
    request asked = {.quick = pb_arg_given(args, "quick")};
    if (!pb_arg_workload(args, &asked.workload) || !parse_settings(args, &asked.settings)) {
        return PB_EXIT_USAGE;
    }
    const char *folder = pb_arg_text(args, "out", PB_DEFAULT_OUT);
    pb_exit status = pb_lineup_parse(args, &asked.lineup);
    if (status == PB_EXIT_OK &&
        !(load_workloads(args, &asked) && load_sizes(args, &asked) && pb_output_prepare(folder) &&
          measure_and_report(&asked, folder))) {
        status = PB_EXIT_FAILED;
    }
    for (size_t i = 0; i < asked.trace_count; i++) {
        sc_trace_free(&asked.traces[i]);
        free(asked.sizes ? asked.sizes[i] : NULL);
    }
    free(asked.sizes);
    free(asked.traces);
    pb_lineup_free(&asked.lineup);
    return status;
}

static const pb_option option_table[] = {
    {"out", "DIR", "write the reports here (default " PB_DEFAULT_OUT ")", 0},
    {"quick", NULL, "take fewer rounds, for wider intervals, and only 20 s of each genre", 0},
    {"rounds", "N", "take exactly this many rounds of fresh processes", 0},
    {"tuning", "FILE", "start the pools at the sizes in a tuning.csv or warm_hints.json", 0},
    {"aged-heap", NULL, "fragment each worker's heap first, as a long session would", 0},
    {"evict-cache", "KIB",
     "read this much other memory between frames, as the rest of a game would; try 1024", 0},
    {0},
};

const pb_command pb_run_command = {
    .name = "run",
    .operands = "[WORKLOAD...]",
    .summary = "Measure the pool strategies against malloc, and write the reports",
    .details = "Replays each workload (by default, every built-in genre) on each strategy, in "
               "fresh processes that take turns. It writes results.json, results.csv, report.md "
               "and report.html. Run nothing else meanwhile.",
    .options = {option_table, pb_lineup_option_table, pb_workload_option_table},
    .max_operands = SIZE_MAX,
    .run = run,
};
