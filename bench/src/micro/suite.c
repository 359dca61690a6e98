#include "micro/suite.h"

#include "system/message.h"
#include "system/output.h"
#include "system/process.h"
#include "system/progress.h"

#include <reports/micro.h>
#include <scenarios/base.h>

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    HANDOFF_BATCH = 128,
    /* Two threads take a moment to get going, so they do more between the clock's readings. */
    TIMED_OPERATIONS = 4096,
    TIMED_OPERATIONS_PAIRED = 8192
};

typedef struct effort {
    uint32_t rounds;
    uint32_t turns;
    double min_seconds;
} effort;

/* Every subject on one load, timed in turns. The first entrant is the system malloc. */
typedef struct pb_heat {
    pb_load load;
    pb_entrant *entrants;
    size_t entrant_count;
} pb_heat;

typedef struct pb_suite {
    pb_heat *heats;
    size_t heat_count;
    json_t *report; /* Google Benchmark's, with a repetition for each round */
} pb_suite;

/* Whether the summary leads with this load's ratio, for which it gets more rounds. */
static bool is_headline(const pb_load *load) {
    return load->pattern == PB_PATTERN_LIFO && load->object_size == 64;
}

static effort effort_for(const pb_suite_settings *settings, const pb_load *load) {
    static const effort efforts[2][2] = {{{4, 3, 0.001}, {12, 5, 0.001}},
                                         {{1, 3, 0.0005}, {5, 3, 0.0005}}};
    effort chosen = efforts[settings->quick][is_headline(load)];
    chosen.rounds = settings->rounds != 0 ? settings->rounds : chosen.rounds;
    return chosen;
}

static void add_entrant(pb_heat *heat, const pb_strategy *subject, const pb_allocator *allocator) {
    pb_entrant *entrant = &SC_APPEND(heat->entrants, heat->entrant_count);
    *entrant = (pb_entrant){.allocator = allocator, .task.load = heat->load};
    snprintf(entrant->task.subject, sizeof entrant->task.subject, "%s", subject->name);
    snprintf(entrant->label, sizeof entrant->label, "%s on %s", subject->name, allocator->name);
}

static void add_heat(const pb_suite_settings *settings, pb_suite *suite, const pb_load *load) {
    if (!pb_load_suits(load, &pb_malloc_strategy)) {
        return;
    }
    pb_heat *heat = &SC_APPEND(suite->heats, suite->heat_count);
    *heat = (pb_heat){.load = *load};
    for (size_t i = 0; i < settings->allocators->count; i++) {
        add_entrant(heat, &pb_malloc_strategy, &settings->allocators->items[i]);
    }
    /* A warm pool never calls malloc, so the system's is enough. */
    for (size_t i = 1; pb_micro_strategy_at(i) != NULL; i++) {
        if ((settings->subjects >> i & 1) != 0 && pb_load_suits(load, pb_micro_strategy_at(i))) {
            add_entrant(heat, pb_micro_strategy_at(i), &settings->allocators->items[0]);
        }
    }
}

static void plan(const pb_suite_settings *settings, pb_suite *suite) {
    for (uint32_t threads = 1; threads <= 2; threads++) {
        for (size_t size = 0; size < settings->size_count; size++) {
            for (pb_pattern pattern = 0; pattern < PB_PATTERN_COUNT; pattern++) {
                const uint32_t batch =
                    pattern == PB_PATTERN_HANDOFF ? HANDOFF_BATCH : PB_MICRO_BATCH;
                if ((settings->threads >> (threads - 1) & settings->patterns >> pattern & 1) != 0) {
                    add_heat(settings, suite,
                             &(pb_load){pattern, settings->sizes[size], batch, threads, false});
                }
            }
        }
    }
}

typedef struct merge {
    json_t *report;
    const pb_heat *heat;
    size_t first_family;
    uint32_t rounds;
} merge;

/* The same for a quick run and a full one, so that compare.py can pair them. */
static json_t *case_name(const pb_entrant *entrant) {
    const pb_load *load = &entrant->task.load;
    char *name =
        sc_format("%s/%s/%s/size:%u/threads:%u", entrant->task.subject, entrant->allocator->name,
                  pb_pattern_name(load->pattern), load->object_size, load->threads);
    char *valid = rp_text_as_utf8(name);
    json_t *text = json_string(valid);
    free(valid);
    free(name);
    return text;
}

static bool merge_turn(void *user, const pb_entrant *entrant, const pb_turn *turn) {
    const merge *into = user;
    json_error_t problem;
    json_t *report = json_loads(turn->report, 0, &problem);
    json_t *context = NULL;
    json_t *run = NULL;
    if (report == NULL || json_unpack_ex(report, &problem, 0, "{s:o, s:[o!]}", "context", &context,
                                         "benchmarks", &run) != 0) {
        json_decref(report);
        return pb_error("cannot read Google Benchmark's report: %s", problem.text);
    }
    if (json_array_size(json_object_get(into->report, "benchmarks")) == 0) {
        json_object_del(context, "host_name");
        json_object_set(into->report, "context", context);
    }
    const size_t family = into->first_family + (size_t)(entrant - into->heat->entrants);
    json_t *changes = json_pack(
        "{s:o, s:o, s:i, s:i, s:i, s:i}", "name", case_name(entrant), "run_name",
        case_name(entrant), "family_index", (int)family, "repetitions", (int)into->rounds,
        "repetition_index", (int)entrant->rounds - 1, "threads", (int)entrant->task.load.threads);
    if (json_object_update(run, changes) != 0 ||
        json_array_append(json_object_get(into->report, "benchmarks"), run) != 0) {
        sc_out_of_memory();
    }
    json_decref(changes);
    json_decref(report);
    return true;
}

static double cost(const pb_heat *heat, effort planned) {
    return (double)heat->entrant_count * planned.rounds * heat->load.threads;
}

static bool run_heat(pb_heat *heat, effort planned, merge *into, pb_progress *progress) {
    char label[48];
    snprintf(label, sizeof label, "micro: %u B, %s", heat->load.object_size,
             heat->load.threads == 1 ? "one thread" : "two threads");
    if (strcmp(label, progress->label) != 0) {
        pb_progress_label(progress, label);
    }
    const uint32_t operations =
        heat->load.threads == 1 ? TIMED_OPERATIONS : TIMED_OPERATIONS_PAIRED;
    for (size_t i = 0; i < heat->entrant_count; i++) {
        heat->entrants[i].task.steps = operations / pb_load_step_operations(&heat->load);
        heat->entrants[i].task.min_seconds = planned.min_seconds;
    }
    into->heat = heat;
    into->rounds = planned.rounds;
    const pb_contest contest = {.worker_command = "micro-worker",
                                .entrants = heat->entrants,
                                .entrant_count = heat->entrant_count,
                                .turns = planned.turns,
                                .keep = merge_turn,
                                .user = into};
    for (uint32_t round = 0; round < planned.rounds; round++) {
        if (!pb_contest_round(&contest)) {
            return pb_error("the case %s failed with %u-byte objects",
                            pb_pattern_name(heat->load.pattern), heat->load.object_size);
        }
        pb_progress_advance(progress, cost(heat, planned) / planned.rounds);
    }
    into->first_family += heat->entrant_count;
    return true;
}

static bool run_suite(const pb_suite_settings *settings, pb_suite *suite) {
    suite->report = json_pack("{s:{}, s:[]}", "context", "benchmarks");
    double total = 0;
    for (size_t i = 0; i < suite->heat_count; i++) {
        total += cost(&suite->heats[i], effort_for(settings, &suite->heats[i].load));
    }
    pb_progress progress;
    pb_progress_start(&progress, total);
    merge into = {.report = suite->report};
    bool sound = true;
    for (pb_heat *heat = suite->heats; sound && heat < suite->heats + suite->heat_count; heat++) {
        sound = run_heat(heat, effort_for(settings, &heat->load), &into, &progress);
    }
    pb_progress_finish(&progress);
    return sound;
}

static rp_micro_case conclude(const pb_heat *heat, size_t malloc_count) {
    const pb_load *load = &heat->load;
    rp_micro_case made = {pb_pattern_name(load->pattern),
                          load->object_size,
                          load->threads,
                          load->batch,
                          .rows = sc_alloc(heat->entrant_count, sizeof *made.rows),
                          .row_count = heat->entrant_count};
    rp_fastest fastest = {0};
    for (const pb_entrant *own = heat->entrants; own < heat->entrants + malloc_count; own++) {
        rp_fastest_offer(&fastest, own, rp_typical_time(pb_entrant_times(own)).value);
    }
    const pb_entrant *best = fastest.entrant;
    made.best_malloc = &made.rows[best - heat->entrants];
    for (size_t i = 0; i < heat->entrant_count; i++) {
        const pb_entrant *own = &heat->entrants[i];
        made.rows[i] =
            (rp_micro_row){i < malloc_count ? own->label : own->task.subject,
                           own->task.subject,
                           own->allocator->name,
                           own->allocator->provider.path,
                           pb_entrant_quantile_ns(own, 0.5),
                           pb_entrant_quantile_ns(own, 0),
                           pb_entrant_quantile_ns(own, 1),
                           rp_speedup(pb_entrant_times(own), pb_entrant_times(heat->entrants)),
                           rp_speedup(pb_entrant_times(best), pb_entrant_times(own)),
                           own->rounds};
        const pb_strategy *lead = load->threads == 1 ? &pb_stack_strategy : &pb_concurrent_strategy;
        if (is_headline(load) && strcmp(own->task.subject, lead->name) == 0) {
            made.headline = &made.rows[i];
        }
    }
    return made;
}

static bool write_json(FILE *out, const json_t *report) {
    return json_dumpf(report, out, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) == 0 &&
           fputc('\n', out) != EOF;
}

static bool report(const pb_suite_settings *settings, const pb_suite *suite) {
    const size_t count = suite->heat_count;
    rp_micro_case *cases = sc_alloc(count, sizeof *cases);
    for (size_t i = 0; i < count; i++) {
        cases[i] = conclude(&suite->heats[i], settings->allocators->count);
    }
    const rp_destination to = PB_DESTINATION(settings->folder);
    FILE *out;
    const bool written =
        pb_output_finish(RP_WRITE_FILE(out, to, "micro.csv", rp_write_micro_csv, cases, count) &&
                         RP_WRITE_FILE(out, to, "micro.json", write_json, suite->report) &&
                         RP_WRITE_FILE(out, to, "micro.md", rp_write_micro_summary, cases, count,
                                       RP_FORMAT_MARKDOWN)) &&
        rp_write_micro_summary(stdout, cases, count, RP_FORMAT_TERMINAL) && fflush(stdout) == 0;
    if (written) {
        pb_notice("wrote micro.csv, micro.json and micro.md in %s", settings->folder);
    }
    for (size_t i = 0; i < count; i++) {
        free(cases[i].rows);
    }
    free(cases);
    return written;
}

pb_exit pb_micro(const pb_suite_settings *settings) {
    pb_suite suite = {0};
    plan(settings, &suite);
    if (suite.heat_count == 0) {
        pb_error("no case is left: get, return and iterate run on one thread, and handoff on two");
        return PB_EXIT_USAGE;
    }
    const cpu_set_t cores = pb_process_cores(2);
    if (CPU_COUNT(&cores) < 2 && suite.heats[suite.heat_count - 1].load.threads == 2) {
        pb_warning("only one core is available, so the two-thread cases take turns on it and show "
                   "no contention; --threads 1 leaves them out");
    }
    const bool done = pb_output_prepare(settings->folder) && run_suite(settings, &suite) &&
                      report(settings, &suite);
    for (size_t i = 0; i < suite.heat_count; i++) {
        free(suite.heats[i].entrants);
    }
    free(suite.heats);
    json_decref(suite.report);
    return pb_exit_of(done);
}
