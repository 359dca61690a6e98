#include "micro/suite.h"

#include "measure/schedule.h"
#include "micro/benchmark_report.h"
#include "system/message.h"
#include "system/output.h"
#include "system/process.h"
#include "system/progress.h"

#include <reports/micro.h>
#include <scenarios/base.h>

#include <math.h>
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

/* Every strategy on one load, timed in turns. The first entrant is the system malloc. */
typedef struct micro_case {
    pb_load load;
    pb_entrant *entrants;
    size_t entrant_count;
} micro_case;

typedef struct micro_suite {
    micro_case *cases;
    size_t case_count;
    json_t *report; /* see benchmark_report.h */
} micro_suite;

/* Whether the summary leads with this load's ratio, for which it gets more rounds. */
static bool is_headline(const pb_load *load) {
    return load->pattern == PB_PATTERN_LIFO && load->object_size == 64;
}

static effort effort_for(const pb_suite_settings *settings, const pb_load *load) {
    static const effort usual = {.rounds = 4, .turns = 3, .min_seconds = 0.001};
    static const effort headline = {.rounds = 12, .turns = 5, .min_seconds = 0.001};
    static const effort quick = {.rounds = 1, .turns = 3, .min_seconds = 0.0005};
    static const effort quick_headline = {.rounds = 5, .turns = 3, .min_seconds = 0.0005};
    effort chosen = settings->quick ? quick : usual;
    if (is_headline(load)) {
        chosen = settings->quick ? quick_headline : headline;
    }
    chosen.rounds = settings->rounds != 0 ? settings->rounds : chosen.rounds;
    return chosen;
}

static bool has_bit(uint64_t bits, size_t index) {
    return (bits >> index & 1) != 0;
}

static void add_entrant(micro_case *timed_case, const pb_strategy *strategy,
                        const pb_allocator *allocator) {
    pb_entrant *entrant = &SC_APPEND(timed_case->entrants, timed_case->entrant_count);
    *entrant = (pb_entrant){.allocator = allocator, .task.load = timed_case->load};
    snprintf(entrant->task.strategy, sizeof entrant->task.strategy, "%s", strategy->name);
    snprintf(entrant->label, sizeof entrant->label, "%s on %s", strategy->name, allocator->name);
}

static void add_case(const pb_suite_settings *settings, micro_suite *suite, const pb_load *load) {
    if (!pb_load_suits(load, &pb_malloc_strategy)) {
        return;
    }
    micro_case *timed_case = &SC_APPEND(suite->cases, suite->case_count);
    *timed_case = (micro_case){.load = *load};
    for (size_t i = 0; i < settings->allocators->count; i++) {
        add_entrant(timed_case, &pb_malloc_strategy, &settings->allocators->items[i]);
    }
    /* A warm pool never calls malloc, so the system's is enough. */
    for (size_t i = 1; pb_micro_strategy_at(i) != NULL; i++) {
        if (has_bit(settings->strategies, i) && pb_load_suits(load, pb_micro_strategy_at(i))) {
            add_entrant(timed_case, pb_micro_strategy_at(i), &settings->allocators->items[0]);
        }
    }
}

static void plan(const pb_suite_settings *settings, micro_suite *suite) {
    for (uint32_t threads = 1; threads <= 2; threads++) {
        for (size_t size = 0; size < settings->size_count; size++) {
            for (pb_pattern pattern = 0; pattern < PB_PATTERN_COUNT; pattern++) {
                const uint32_t batch =
                    pattern == PB_PATTERN_HANDOFF ? HANDOFF_BATCH : PB_MICRO_BATCH;
                if (has_bit(settings->threads, threads - 1) &&
                    has_bit(settings->patterns, pattern)) {
                    add_case(settings, suite,
                             &(pb_load){pattern, settings->sizes[size], batch, threads, false});
                }
            }
        }
    }
}

static double cost(const micro_case *timed_case, effort planned) {
    return (double)timed_case->entrant_count * planned.rounds * timed_case->load.threads;
}

/* One case's rounds. */
typedef struct case_run {
    const micro_case *timed_case;
    effort planned;
    json_t *report;
    size_t first_family; /* the report's number for the case's first entrant */
    pb_progress *progress;
} case_run;

static bool keep_turn(void *user, const pb_entrant *entrant, const pb_turn *turn) {
    const case_run *run = user;
    const size_t family = run->first_family + (size_t)(entrant - run->timed_case->entrants);
    return pb_benchmark_report_add(run->report, entrant, turn, family, run->planned.rounds);
}

static bool run_round(void *user, const pb_group *everyone) {
    case_run *run = user;
    const pb_contest contest = {.worker_command = "micro-worker",
                                .entrants = run->timed_case->entrants,
                                .entrant_count = everyone->count,
                                .turns = run->planned.turns,
                                .keep = keep_turn,
                                .user = run};
    if (!pb_contest_round(&contest)) {
        const pb_load *load = &run->timed_case->load;
        return pb_error("the case %s failed with %u-byte objects", pb_pattern_name(load->pattern),
                        load->object_size);
    }
    pb_progress_advance(run->progress, cost(run->timed_case, run->planned) / run->planned.rounds);
    return true;
}

static void show_case(const pb_load *load, pb_progress *progress) {
    char label[48];
    snprintf(label, sizeof label, "micro: %u B, %s", load->object_size,
             load->threads == 1 ? "one thread" : "two threads");
    if (strcmp(label, progress->label) != 0) {
        pb_progress_label(progress, label);
    }
}

static void set_tasks(micro_case *timed_case, effort planned) {
    const uint32_t operations =
        timed_case->load.threads == 1 ? TIMED_OPERATIONS : TIMED_OPERATIONS_PAIRED;
    for (size_t i = 0; i < timed_case->entrant_count; i++) {
        timed_case->entrants[i].task.steps =
            operations / pb_load_step_operations(&timed_case->load);
        timed_case->entrants[i].task.min_seconds = planned.min_seconds;
    }
}

static bool run_cases(const pb_suite_settings *settings, micro_suite *suite,
                      pb_progress *progress) {
    size_t first_family = 0;
    for (size_t i = 0; i < suite->case_count; i++) {
        micro_case *timed_case = &suite->cases[i];
        const effort planned = effort_for(settings, &timed_case->load);
        show_case(&timed_case->load, progress);
        set_tasks(timed_case, planned);
        case_run run = {timed_case, planned, suite->report, first_family, progress};
        const pb_schedule schedule = {.entrant_count = timed_case->entrant_count,
                                      .round_count = planned.rounds,
                                      .run_group = run_round,
                                      .user = &run};
        if (!pb_schedule_rounds(&schedule)) {
            return false;
        }
        first_family += timed_case->entrant_count;
    }
    return true;
}

static bool measure(const pb_suite_settings *settings, micro_suite *suite) {
    double total = 0;
    for (size_t i = 0; i < suite->case_count; i++) {
        total += cost(&suite->cases[i], effort_for(settings, &suite->cases[i].load));
    }
    pb_progress progress;
    pb_progress_start(&progress, total);
    const bool measured = run_cases(settings, suite, &progress);
    pb_progress_finish(&progress);
    return measured;
}

static const pb_entrant *find_best_malloc(const micro_case *timed_case, size_t malloc_count) {
    rp_fastest fastest = {&timed_case->entrants[0], NAN};
    for (size_t i = 0; i < malloc_count; i++) {
        const pb_entrant *entrant = &timed_case->entrants[i];
        if (!rp_is_own_malloc(entrant->allocator->provider.path)) {
            rp_fastest_offer(&fastest, entrant, rp_typical_time(pb_entrant_times(entrant)).value);
        }
    }
    return fastest.entrant;
}

static rp_micro_case conclude(const micro_case *timed_case, size_t malloc_count) {
    const pb_load *load = &timed_case->load;
    rp_micro_case made = {pb_pattern_name(load->pattern),
                          load->object_size,
                          load->threads,
                          load->batch,
                          .rows = sc_alloc(timed_case->entrant_count, sizeof *made.rows),
                          .row_count = timed_case->entrant_count};
    const pb_entrant *best = find_best_malloc(timed_case, malloc_count);
    made.best_malloc = &made.rows[best - timed_case->entrants];
    for (size_t i = 0; i < timed_case->entrant_count; i++) {
        const pb_entrant *entrant = &timed_case->entrants[i];
        made.rows[i] = (rp_micro_row){
            i < malloc_count ? entrant->label : entrant->task.strategy,
            entrant->task.strategy,
            entrant->allocator->name,
            entrant->allocator->provider.path,
            pb_entrant_quantile_ns(entrant, 0.5),
            pb_entrant_quantile_ns(entrant, 0),
            pb_entrant_quantile_ns(entrant, 1),
            rp_speedup(pb_entrant_times(entrant), pb_entrant_times(timed_case->entrants)),
            rp_speedup(pb_entrant_times(best), pb_entrant_times(entrant)),
            entrant->rounds};
        const pb_strategy *lead = load->threads == 1 ? &pb_stack_strategy : &pb_concurrent_strategy;
        if (is_headline(load) && strcmp(entrant->task.strategy, lead->name) == 0) {
            made.headline = &made.rows[i];
        }
    }
    return made;
}

static bool write_files(const rp_micro_case *results, const micro_suite *suite, rp_destination to) {
    const size_t count = suite->case_count;
    RP_WRITE_FILE(to, "micro.csv", rp_write_micro_csv, results, count);
    RP_WRITE_FILE(to, "micro.json", pb_benchmark_report_write, suite->report);
    RP_WRITE_FILE(to, "micro.md", rp_write_micro_summary, results, count, RP_FORMAT_MARKDOWN);
    return !to.failed;
}

static bool publish(const rp_micro_case *results, const micro_suite *suite, const char *folder) {
    const bool written = write_files(results, suite, PB_DESTINATION(folder));
    if (!pb_output_finish(written)) {
        return false;
    }
    if (!rp_write_micro_summary(stdout, results, suite->case_count, RP_FORMAT_TERMINAL)) {
        return false;
    }
    fflush(stdout);
    pb_notice("wrote micro.csv, micro.json and micro.md in %s", folder);
    return true;
}

static bool run_suite(const pb_suite_settings *settings, micro_suite *suite) {
    if (!pb_output_prepare(settings->folder)) {
        return false;
    }
    if (!measure(settings, suite)) {
        return false;
    }
    rp_micro_case *results = sc_alloc(suite->case_count, sizeof *results);
    for (size_t i = 0; i < suite->case_count; i++) {
        results[i] = conclude(&suite->cases[i], settings->allocators->count);
    }
    const bool published = publish(results, suite, settings->folder);
    for (size_t i = 0; i < suite->case_count; i++) {
        free(results[i].rows);
    }
    free(results);
    return published;
}

pb_exit pb_micro(const pb_suite_settings *settings) {
    micro_suite suite = {0};
    plan(settings, &suite);
    if (suite.case_count == 0) {
        pb_error("no case is left: get, return and iterate run on one thread, and handoff on two");
        return PB_EXIT_USAGE;
    }
    const cpu_set_t cores = pb_process_cores(2);
    if (CPU_COUNT(&cores) < 2 && suite.cases[suite.case_count - 1].load.threads == 2) {
        pb_warning("only one core is available, so the two-thread cases take turns on it and show "
                   "no contention; --threads 1 leaves them out");
    }
    suite.report = pb_benchmark_report_create();
    const bool done = run_suite(settings, &suite);
    for (size_t i = 0; i < suite.case_count; i++) {
        free(suite.cases[i].entrants);
    }
    free(suite.cases);
    json_decref(suite.report);
    return pb_exit_of(done);
}
