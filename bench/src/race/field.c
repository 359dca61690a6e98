#include "race/field.h"

#include "game/entrant.h"
#include "game/timer.h"
#include "measure/schedule.h"
#include "race/room.h"
#include "system/message.h"

#include <reports/judge.h>

#include <math.h>

static pb_race_entrant *add(pb_field *field, pb_launch launch, char *name, rp_entrant_role role) {
    pb_race_entrant *entrant = &SC_APPEND(field->entrants, field->count);
    *entrant = (pb_race_entrant){.launch = launch, .name = name, .running = true};
    entrant->record = pb_entrant_record(&launch, name, role);
    entrant->record.launch = pb_launch_words(&launch);
    return entrant;
}

/* An entrant that fails leaves the race, which cannot go on without the baseline or the control.
 * Gives false after reporting one of those. */
static bool take_failure(pb_race_entrant *entrant, const char *failure) {
    rp_entrant *record = &entrant->record;
    if (record->role == RP_ENTRANT_BASELINE || record->role == RP_ENTRANT_CONTROL) {
        return pb_error("%s", failure);
    }
    entrant->running = false;
    record->failed = true;
    record->speedup = (rp_interval){NAN, NAN, NAN};
    pb_entrant_note(record, "%s", failure);
    return true;
}

bool pb_field_enter(pb_field *field, pb_launch launch, char *name, rp_entrant_role role) {
    pb_race_entrant *entrant = add(field, launch, name, role);
    pb_observation observation;
    if (!pb_observe(&launch, &field->game, &observation)) {
        return false;
    }
    pb_progress_advance(&field->progress, 1);
    if (observation.result.failure != NULL) {
        const bool goes_on = take_failure(entrant, observation.result.failure);
        free(observation.result.failure);
        return goes_on;
    }
    entrant->first_run_seconds = observation.result.cpu_seconds;
    const rp_entrant *baseline = NULL;
    if (role == RP_ENTRANT_BASELINE) {
        field->baseline = observation;
    } else {
        baseline = &field->entrants[0].record;
    }
    pb_entrant_describe(&entrant->record, &launch, &field->game, &observation, baseline);
    return true;
}

void pb_field_enter_control(pb_field *field) {
    pb_race_entrant *control =
        add(field, field->entrants[0].launch, sc_copy_text(RP_CONTROL_NAME), RP_ENTRANT_CONTROL);
    control->first_run_seconds = field->entrants[0].first_run_seconds;
}

/* One group's copies in one round. The arrays follow the group's order. */
typedef struct group_run {
    pb_field *field;
    const pb_group *group;
    pb_launch *launches;
    pb_copy_result *results;
} group_run;

static bool time_by_itself(void *user, size_t index) {
    group_run *run = user;
    return pb_time_copy(&run->launches[index], &run->field->game, &run->results[index]);
}

static bool time_group(group_run *run) {
    const pb_group *group = run->group;
    if (run->field->at_once == 1) {
        return pb_schedule_turns(group->count, group->round, time_by_itself, run);
    }
    return pb_time_together(run->launches, group->count, group->round, &run->field->game,
                            run->results);
}

/* Gives false after reporting a game that needs the machine to itself. */
static bool check_company(pb_field *field, const pb_race_entrant *entrant,
                          const pb_copy_result *result) {
    if (!pb_may_be_crowded_out(result, entrant->record.role, entrant->first_run_seconds)) {
        return true;
    }
    pb_copy_result alone;
    if (!pb_time_copy(&entrant->launch, &field->game, &alone)) {
        return false;
    }
    const bool crowded_out = pb_fares_better_alone(result, &alone);
    free(alone.failure);
    if (crowded_out) {
        return pb_error("the game runs alone, but not beside other copies of itself; if it holds a "
                        "lock, a port or a save file, add --one-at-a-time (%s)",
                        result->failure != NULL ? result->failure : "a copy ended early");
    }
    return true;
}

static bool take_results(const group_run *run) {
    pb_field *field = run->field;
    for (size_t i = 0; i < run->group->count; i++) {
        pb_race_entrant *entrant = &field->entrants[run->group->entrants[i]];
        const pb_copy_result *result = &run->results[i];
        if (field->at_once > 1 && !check_company(field, entrant, result)) {
            return false;
        }
        if (result->failure == NULL) {
            SC_APPEND(entrant->copies, entrant->copy_count) =
                (pb_paired_copy){*result, run->results[0].cost};
        } else if (!take_failure(entrant, result->failure)) {
            return false;
        }
    }
    return true;
}

static bool run_group(void *user, const pb_group *group) {
    pb_field *field = user;
    group_run run = {.field = field,
                     .group = group,
                     .launches = sc_alloc(group->count, sizeof *run.launches),
                     .results = sc_alloc(group->count, sizeof *run.results)};
    for (size_t i = 0; i < group->count; i++) {
        run.launches[i] = field->entrants[group->entrants[i]].launch;
    }
    bool goes_on = time_group(&run);
    if (goes_on) {
        goes_on = take_results(&run);
    }
    pb_progress_advance(&field->progress, (double)group->count);
    for (size_t i = 0; i < group->count; i++) {
        free(run.results[i].failure);
    }
    free(run.results);
    free(run.launches);
    return goes_on;
}

static bool is_running(void *user, size_t entrant) {
    const pb_field *field = user;
    return field->entrants[entrant].running;
}

bool pb_field_run(pb_field *field, size_t rounds) {
    /* With room for one copy, all are one group and run one after another. */
    const pb_schedule schedule = {.entrant_count = field->count,
                                  .round_count = rounds,
                                  .most_in_group = field->at_once > 1 ? field->at_once : 0,
                                  .takes_part = is_running,
                                  .run_group = run_group,
                                  .user = field};
    if (!pb_schedule_rounds(&schedule)) {
        return false;
    }
    for (size_t i = 0; i < field->count; i++) {
        pb_race_entrant *entrant = &field->entrants[i];
        if (entrant->running && entrant->copy_count > 0) {
            pb_race_entrant_sum_up(entrant, field->game.work);
        }
    }
    return true;
}

#define TIMES(entrant, figure) RP_TIMES_OF((entrant)->copies, (entrant)->copy_count, figure)
#define TYPICAL(entrant, figure) (rp_typical_time(TIMES(entrant, result.figure)).value)

void pb_race_entrant_sum_up(pb_race_entrant *entrant, rp_work work) {
    rp_entrant *record = &entrant->record;
    record->rounds = (uint32_t)entrant->copy_count;
    record->speedup = rp_speedup(TIMES(entrant, result.cost), TIMES(entrant, baseline_cost));
    record->times.cpu_seconds = TYPICAL(entrant, cpu_seconds);
    if (work == RP_WORK_FRAME) {
        record->times.loading_seconds = TYPICAL(entrant, frames.loading_seconds);
        record->times.frame_p50_us = TYPICAL(entrant, frames.p50_us);
        record->times.frame_p99_us = TYPICAL(entrant, frames.p99_us);
        record->times.low_1_percent_fps = TYPICAL(entrant, frames.low_1_percent_fps);
    }
}

void pb_race_entrant_forget(pb_race_entrant *entrant) {
    free(entrant->copies);
    entrant->copies = NULL;
    entrant->copy_count = 0;
}

void pb_field_free(pb_field *field) {
    for (size_t i = 0; i < field->count; i++) {
        free(field->entrants[i].copies);
        free(field->entrants[i].name);
        free(field->entrants[i].record.launch);
    }
    free(field->entrants);
    pb_game_free(&field->game);
}
