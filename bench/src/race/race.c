#include "race/race.h"

#include "allocators/comparison.h"
#include "allocators/heat.h"
#include "allocators/settings.h"
#include "measure/crew.h"
#include "race/advice.h"
#include "race/field.h"
#include "sizing/tuning_file.h"
#include "system/available_memory.h"
#include "system/machine.h"
#include "system/message.h"
#include "system/output.h"
#include "system/preload.h"

#include <reports/judge.h>
#include <scenarios/base.h>

#include <math.h>
#include <string.h>

/* A smaller gain is not worth a change, nor a setting more. */
static const double least_gain = 0.01;
/* Those this close behind the leader get more rounds before one is chosen. */
static const double contending_share = 0.03;
/* Of the free memory and, for a paced game, of the cores. */
static const double usable_share = 0.6;

enum {
    MOST_CONTENDERS = 3
};

typedef struct schedule {
    size_t screening, deciding, final, confirming;
} schedule;

typedef struct race {
    const pb_race_request *request;
    schedule rounds;
    pb_field field;
    size_t leader;      /* 0 for none */
    size_t mallocs_end; /* the racers before this are the baseline, mallocs and settings */
    rp_tuning_file tuning;
    char *pools;
    rp_race result;
} race;

static bool tries_mallocs(const pb_race_request *request) {
    return request->named != NULL || request->rival == NULL || request->tuning_path != NULL;
}

/* A malloc that is named without settings is tried with the known ones. */
static void add_known_settings(const pb_race_request *request) {
    char *named = sc_format(",%s,", request->named != NULL ? request->named : "system");
    for (size_t i = 0; pb_known_setting(i) != NULL; i++) {
        const char *item = pb_known_setting(i);
        char *malloc_name = sc_format("%.*s", (int)strcspn(item, ":"), item);
        if (pb_allocators_named(request->allocators, malloc_name) != NULL &&
            (strcmp(malloc_name, "system") != 0 || strstr(named, ",system,") != NULL)) {
            pb_allocators_add(request->allocators, item, strlen(item), false);
        }
        free(malloc_name);
    }
    free(named);
}

static size_t finalists(const race *own, size_t contenders) {
    return 2U + (contenders > 0) + (own->request->rival != NULL) + 2U * (own->pools != NULL);
}

static void expect_runs(race *own, size_t contenders, size_t more) {
    more += finalists(own, contenders) * own->rounds.final +
            (contenders > 0 ? 2 * own->rounds.confirming : 0);
    own->field.progress.total = own->field.progress.done + (double)more;
}

static void fit_copies(race *own, size_t most) {
    pb_field *field = &own->field;
    double largest = 1;
    for (size_t i = 0; i < field->count; i++) {
        largest = fmax(largest, field->racers[i].result.peak_rss_bytes);
    }
    const cpu_set_t cores = pb_process_cores(CPU_SETSIZE);
    double fitting = usable_share * pb_available_memory() / largest;
    if (field->match.paced) {
        fitting = fmin(fitting, usable_share * CPU_COUNT(&cores) / field->match.core_share);
    }
    field->at_once = own->request->one_at_a_time ? 1 : (size_t)fmax(1, fmin(fitting, (double)most));
    if (field->at_once > 1) {
        pb_notice("up to %zu copies of the game will run at once; if it holds a lock, a port or a "
                  "save file, stop now and add --one-at-a-time",
                  field->at_once);
    } else if (!own->request->one_at_a_time) {
        pb_notice("one copy runs at a time, which is noisier: there is no room for two");
    }
}

static bool enter_mallocs(race *own) {
    const pb_race_request *request = own->request;
    const pb_allocators *allocators = request->allocators;
    const size_t own_count = allocators->count;
    if (tries_mallocs(request)) {
        add_known_settings(request);
    }
    const size_t count = tries_mallocs(request) ? allocators->count : 1;
    expect_runs(own, count - 1,
                count + (count > 2) * (count * own->rounds.screening +
                                       MOST_CONTENDERS * own->rounds.deciding));
    pb_progress_label(&own->field.progress, "each entrant alone");
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++) {
        const pb_allocator *allocator = &allocators->items[i];
        if (i >= own_count && pb_ignored_setting(allocator) != NULL) {
            continue; /* another version's name for it */
        }
        sound = pb_field_enter(
            &own->field,
            (pb_runner){request->command, allocator, .any_malloc = !tries_mallocs(request)},
            sc_copy_text(allocator->name), i == 0 ? RP_ENTRANT_BASELINE : RP_ENTRANT_ALLOCATOR);
        pb_racer *racer = &own->field.racers[own->field.count - 1];
        racer->running = racer->running && (i < own_count || !racer->result.ineffective);
    }
    own->mallocs_end = own->field.count;
    return sound;
}

/* Each setting and each tunable within one must earn its place. */
static double merit(const pb_racer *racer) {
    double merit = racer->result.speedup.value;
    for (const char *next = racer->name; *next != '\0'; next++) {
        merit *= *next == '=' ? 1 - least_gain / 2 : 1;
    }
    return merit;
}

/* Keeps the best few that are close to the leader. Gives their number. */
static size_t narrow(race *own, size_t most) {
    pb_racer *racers = own->field.racers;
    size_t kept = 0;
    own->leader = 0;
    for (size_t i = 1; i < own->mallocs_end; i++) {
        if (racers[i].running &&
            (own->leader == 0 || merit(&racers[i]) > merit(&racers[own->leader]))) {
            own->leader = i;
        }
    }
    for (size_t i = own->mallocs_end; i-- > 1;) {
        size_t ahead = 0;
        for (size_t other = 1; other < own->mallocs_end; other++) {
            ahead +=
                racers[other].running && other != i && merit(&racers[other]) >= merit(&racers[i]);
        }
        if (racers[i].running && i != own->leader &&
            (ahead >= most ||
             merit(&racers[i]) < merit(&racers[own->leader]) * (1 - contending_share))) {
            racers[i].running = false;
            racers[i].result.dropped = true;
        }
        kept += racers[i].running;
    }
    return kept;
}

static bool choose_leader(race *own) {
    size_t running = 0;
    for (size_t i = 1; i < own->mallocs_end; i++) {
        running += own->field.racers[i].running;
    }
    bool sound = true;
    if (running > 1) {
        pb_progress_label(&own->field.progress, "all entrants");
        sound = pb_field_run(&own->field, own->rounds.screening);
        running = narrow(own, MOST_CONTENDERS);
    }
    if (sound && running > 1) {
        expect_runs(own, running, (running + 1) * own->rounds.deciding);
        pb_progress_label(&own->field.progress, "the best few");
        sound = pb_field_run(&own->field, own->rounds.deciding);
    }
    expect_runs(own, narrow(own, 1), 0);
    return sound;
}

/* The rounds that chose the leader would flatter it, so they do not count. */
static bool run_final(race *own) {
    const pb_race_request *request = own->request;
    pb_field *field = &own->field;
    pb_racer_forget(&field->racers[0]);
    pb_racer_forget(&field->racers[own->leader]);
    const size_t beneath[] = {0, own->leader};
    const size_t pool_count = own->pools == NULL ? 0 : own->leader == 0 ? 1 : 2;
    bool sound = true;
    for (size_t i = 0; sound && i < pool_count; i++) {
        pb_runner runner = field->racers[beneath[i]].runner;
        runner.pools = own->pools;
        sound = pb_field_enter(field, runner, sc_format("pools over %s", runner.allocator->name),
                               RP_ENTRANT_POOLS);
    }
    if (sound && request->rival != NULL) {
        sound = pb_field_enter(
            field, (pb_runner){request->rival, request->allocators->items, .any_malloc = true},
            pb_quote_words(request->rival), RP_ENTRANT_COMMAND);
    }
    pb_progress_label(&field->progress, "the final");
    sound = sound &&
            pb_field_enter(field, field->racers->runner, sc_copy_text(RP_CONTROL_NAME),
                           RP_ENTRANT_CONTROL) &&
            pb_field_run(field, own->rounds.final);
    for (size_t i = 0; sound && i < pool_count && field->match.work != RP_WORK_ALLOCATION; i++) {
        pb_racer *pools = &field->racers[own->mallocs_end + i];
        const pb_racer *under = &field->racers[beneath[i]];
        pools->result.saved_seconds = pb_racer_saving(pools, under);
        pools->result.saved_share = pools->result.saved_seconds / under->result.times.cpu_seconds;
        pools->result.predicted_seconds =
            pb_predict_saving(&own->tuning, under->name, field->baseline.by_class);
    }
    return sound;
}

/* One core hides contention between threads, so the winner also runs as it will be shipped. */
static bool confirm(race *own) {
    const size_t rounds = own->rounds.confirming;
    const pb_runner *runners[] = {&own->field.racers[0].runner,
                                  &own->field.racers[own->leader].runner};
    double *costs = sc_alloc(2 * rounds, sizeof *costs);
    pb_progress_label(&own->field.progress, "the winner alone");
    bool sound = true;
    for (size_t run = 0; sound && run < 2 * rounds; run++) {
        const size_t i = pb_crew_order(2, run / 2, run % 2);
        pb_timing timing;
        sound =
            pb_time_alone(runners[i], &own->field.match, 1, &timing, &costs[i * rounds + run / 2]);
        pb_progress_advance(&own->field.progress, 1);
    }
    rp_race *result = &own->result;
    result->alone = rp_speedup((rp_times){costs + rounds, rounds, 0}, (rp_times){costs, rounds, 0});
    result->alone_by_cpu = !pb_wall_time_tells(&own->field.match);
    result->disagree = result->alone.high < result->fastest->speedup.low ||
                       result->alone.low > result->fastest->speedup.high;
    free(costs);
    return sound;
}

static bool decide(race *own) {
    const pb_field *field = &own->field;
    rp_race *result = &own->result;
    *result = (rp_race){.title = pb_quote_words(own->request->command),
                        .rounds = (uint32_t)own->rounds.final,
                        .least_gain = least_gain,
                        .work = field->match.work,
                        .by_cpu = true,
                        .paced = field->match.paced,
                        .backgrounded = field->match.backgrounded,
                        .at_once = field->at_once};
    for (size_t i = 0; i < field->count; i++) {
        SC_APPEND(result->entrants, result->entrant_count) = field->racers[i].result;
    }
    pb_comparison_decide(result);
    result->too_short = field->match.run_seconds < 0.1;
    const bool sound = result->fastest == NULL || confirm(own);
    result->refuted = result->fastest != NULL && rp_judge(result->alone, 0) == RP_OUTCOME_SLOWER;
    return sound;
}

static bool publish(const race *own, const char *hyperfine) {
    rp_results run = {0};
    pb_describe_run(own->request->allocators, &run);
    pb_add_fact(&run.versions, "timer of the winner alone", "%s",
                hyperfine != NULL ? hyperfine
                                  : "poolbench, since hyperfine 1.13 or later is absent");
    const bool written =
        pb_output_finish(rp_write_race(&own->result, &run, PB_DESTINATION(own->request->folder)));
    rp_results_free(&run);
    if (written) {
        pb_notice("wrote race.html, race.md and race.csv in %s", own->request->folder);
    }
    return written && rp_write_race_terminal(stdout, &own->result);
}

bool pb_race(const pb_race_request *request) {
    race own = {request, request->quick ? (schedule){2, 1, 5, 3} : (schedule){3, 2, 10, 4},
                .field.match = request->match};
    own.rounds.final = request->rounds != 0 ? request->rounds : own.rounds.final;
    char *hyperfine = pb_hyperfine_version();
    own.field.match.has_hyperfine = hyperfine != NULL;
    pb_progress_start(&own.field.progress, 1);
    bool sound =
        pb_command_runs(request->command[0]) &&
        (request->rival == NULL || pb_command_runs(request->rival[0])) &&
        (request->tuning_path == NULL || (pb_tuning_file_read(request->tuning_path, &own.tuning) &&
                                          (own.pools = pb_advised_pools(&own.tuning)) != NULL)) &&
        pb_output_prepare(request->folder) && enter_mallocs(&own);
    if (sound) {
        const size_t last = finalists(&own, own.mallocs_end - 1);
        fit_copies(&own, last > own.mallocs_end ? last : own.mallocs_end);
    }
    sound = sound && choose_leader(&own) && run_final(&own) && decide(&own);
    pb_progress_finish(&own.field.progress);
    sound = sound && publish(&own, hyperfine);
    free(own.result.title);
    free(own.result.entrants);
    free(own.pools);
    free(hyperfine);
    rp_tuning_file_free(&own.tuning);
    pb_field_free(&own.field);
    return sound;
}
