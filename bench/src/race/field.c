#include "race/field.h"

#include "game/entrant.h"
#include "game/ship_line.h"
#include "game/timer.h"
#include "measure/schedule.h"
#include "race/loading.h"
#include "race/room.h"
#include "system/message.h"

#include <reports/judge.h>

#include <math.h>
#include <sys/param.h>

enum {
    RUNS_FOR_USUAL_WORK = 5
};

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

static bool report_no_play(const pb_field *field, const pb_race_entrant *entrant, uint64_t frames) {
    const bool limited = field->game.frames != 0;
    return pb_error("all %s frames of %s were loading, so there is no play to race; %s",
                    rp_count((double)frames).text, entrant->launch.argv[0],
                    limited ? "raise --frames or --seconds"
                            : "check --loading, or the game's calls of poolbench_loading()");
}

/* Two builds that show as many frames are compared over the same ones, since each guess may err in
 * its own way. */
static void share_loading(pb_field *field, const pb_race_entrant *rival, uint64_t frames) {
    if ((double)frames != field->entrants[0].record.frames) {
        return;
    }
    const uint64_t most =
        MAX(rival->launch.loading_frames, field->entrants[0].launch.loading_frames);
    for (size_t i = 0; i < field->count; i++) {
        field->entrants[i].launch.loading_frames = most;
    }
}

/* For the first run of a command. Brings its count of play's frames up to date. */
static bool find_play(pb_field *field, pb_race_entrant *entrant, pb_frame_times *frames) {
    if (field->game.work != RP_WORK_FRAME) {
        return true;
    }
    if (field->guesses_loading && !frames->marks_loading) {
        uint64_t *loading_frames = &entrant->launch.loading_frames;
        const pb_guess guess = pb_guess_loading(&entrant->launch, &field->game, loading_frames);
        if (guess == PB_GUESS_FAILED) {
            return false;
        }
        field->lacks_guess |= guess == PB_GUESS_NOT_RECORDED;
        frames->play_count = frames->count - MIN(frames->count, MAX(*loading_frames, 1));
        share_loading(field, entrant, frames->count);
    }
    return frames->play_count > 0 || report_no_play(field, entrant, frames->count);
}

static bool count_work(pb_field *field, const pb_launch *launch, size_t runs, pb_usual_work *work) {
    for (size_t run = work->frames.count; run < runs; run++) {
        pb_observation observation;
        if (!pb_observe(launch, &field->game, &observation)) {
            return false;
        }
        if (observation.result.failure == NULL) {
            pb_usual_work_add(work, &observation.result);
        }
        free(observation.result.failure);
    }
    return true;
}

/* The user asked for a build's figures, so it stays. */
static void stop_if_other_work(pb_race_entrant *entrant) {
    if (entrant->record.other_work && entrant->record.role != RP_ENTRANT_COMMAND) {
        entrant->running = false;
        entrant->record.rounds = 0;
        entrant->record.speedup = (rp_interval){NAN, NAN, NAN};
    }
}

/* A difference may be the game's own chance, so the first one has the baseline run a few more
 * times. Gives false after reporting. */
static bool check_work(pb_field *field, pb_race_entrant *entrant, const pb_copy_result *result,
                       bool timed) {
    const pb_usual_work *usual = &field->usual_work;
    const bool is_build = entrant->record.role == RP_ENTRANT_COMMAND;
    if (pb_compare_work(&field->game, usual, result, !timed && !is_build) != PB_SAME_WORK &&
        !count_work(field, &field->entrants[0].launch, RUNS_FOR_USUAL_WORK, &field->usual_work)) {
        return false;
    }
    /* Where runs vary, one of the many timed ones would stand out by chance. */
    if (timed && !pb_frames_are_steady(usual)) {
        return true;
    }
    const pb_work_difference difference = pb_compare_work(&field->game, usual, result, !timed);
    pb_take_work_difference(&entrant->record, difference, usual, result);
    stop_if_other_work(entrant);
    return true;
}

bool pb_field_confirm_work(pb_field *field, size_t index) {
    if (!pb_may_hide_less_work(&field->game, &field->usual_work)) {
        return true;
    }
    pb_race_entrant *entrant = &field->entrants[index];
    pb_usual_work work = {0};
    if (!count_work(field, &entrant->launch, RUNS_FOR_USUAL_WORK, &work)) {
        return false;
    }
    const pb_copy_result mean = {.allocations = work.allocations.mean};
    if (pb_less_work_explains(&field->usual_work, mean.allocations, entrant->record.speedup)) {
        pb_take_work_difference(&entrant->record, PB_OTHER_ALLOCATIONS, &field->usual_work, &mean);
        stop_if_other_work(entrant);
    }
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
    pb_entrant_describe(&entrant->record, &launch, &observation);
    pb_copy_result *result = &observation.result;
    const bool is_new_command = role == RP_ENTRANT_BASELINE || role == RP_ENTRANT_COMMAND;
    if (is_new_command && !find_play(field, entrant, &result->frames)) {
        return false;
    }
    if (role != RP_ENTRANT_BASELINE) {
        return check_work(field, entrant, result, false);
    }
    field->marks_loading = result->frames.marks_loading;
    field->cost_alone = pb_game_cost(&field->game, result);
    pb_usual_work_add(&field->usual_work, result);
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
    size_t *tries; /* that went wrong */
    bool *settled; /* its result has been taken */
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

/* For a copy that has gone wrong in every try. Gives false after reporting a game that needs the
 * machine to itself. */
static bool check_company(pb_field *field, const pb_race_entrant *entrant,
                          const pb_copy_result *result) {
    pb_copy_result alone;
    if (!pb_time_copy(&entrant->launch, &field->game, &alone)) {
        return false;
    }
    const bool crowded_out = pb_fares_better_alone(result, &alone);
    free(alone.failure);
    if (crowded_out) {
        return pb_error("the game runs alone, but not beside other copies of itself; if they share "
                        "a lock, a port or a device, add --one-at-a-time (%s)",
                        result->failure != NULL ? result->failure : "a copy ended early");
    }
    return true;
}

static pb_sample sample_of(const pb_copy_result *result, rp_work work) {
    const pb_frame_times *frames = &result->frames;
    if (work != RP_WORK_FRAME) {
        return (pb_sample){result->cost, NAN, NAN, NAN};
    }
    return (pb_sample){result->cost, frames->loading_seconds, frames->worst_us,
                       frames->over_budget};
}

/* For a copy that ended well. */
static bool take_copy(const group_run *run, size_t index) {
    pb_field *field = run->field;
    pb_race_entrant *entrant = &field->entrants[run->group->entrants[index]];
    const pb_copy_result *result = &run->results[index];
    SC_APPEND(entrant->copies, entrant->copy_count) =
        (pb_paired_copy){*result, sample_of(&run->results[0], field->game.work),
                         field->rounds_run + run->group->round};
    const rp_entrant_role role = entrant->record.role;
    if (role == RP_ENTRANT_BASELINE || role == RP_ENTRANT_CONTROL) {
        pb_usual_work_add(&field->usual_work, result);
        return true;
    }
    return check_work(field, entrant, result, true);
}

static bool went_wrong(const group_run *run, size_t index) {
    const pb_race_entrant *entrant = &run->field->entrants[run->group->entrants[index]];
    const pb_copy_result *result = &run->results[index];
    return result->failure != NULL ||
           (run->field->at_once > 1 && pb_left_early(result, entrant->first_run_seconds));
}

static bool fails_by_itself(const pb_field *field, const rp_entrant *record) {
    size_t all_mishaps = 0;
    for (size_t i = 0; i < field->count; i++) {
        all_mishaps += field->entrants[i].record.failed ? 0 : field->entrants[i].record.mishaps;
    }
    return record->role != RP_ENTRANT_BASELINE && record->role != RP_ENTRANT_CONTROL &&
           pb_fails_by_itself(record->mishaps + 1, all_mishaps + 1);
}

/* One failure may be chance, so a copy is blamed, or its company, only after several. Sets whether
 * the result stands. Gives false after reporting. */
static bool judge_ending(const group_run *run, size_t index, bool *stands) {
    pb_field *field = run->field;
    pb_race_entrant *entrant = &field->entrants[run->group->entrants[index]];
    const pb_copy_result *result = &run->results[index];
    *stands = true;
    if (!went_wrong(run, index)) {
        return true;
    }
    if (++run->tries[index] >= PB_MOST_TRIES) {
        return field->at_once == 1 || check_company(field, entrant, result);
    }
    *stands = result->failure != NULL && fails_by_itself(field, &entrant->record);
    if (!*stands && result->failure != NULL) {
        pb_entrant_note_mishap(&entrant->record, result->failure);
    }
    return true;
}

static bool take_results(const group_run *run) {
    bool has_baseline = false;
    for (size_t i = 0; i < run->group->count; i++) {
        pb_race_entrant *entrant = &run->field->entrants[run->group->entrants[i]];
        const char *failure = run->results[i].failure;
        bool stands = false;
        if (!judge_ending(run, i, &stands)) {
            return false;
        }
        has_baseline |= i == 0 && stands;
        if (stands && failure != NULL) {
            run->settled[i] = true;
            if (!take_failure(entrant, failure)) {
                return false;
            }
        } else if (stands && has_baseline && !run->settled[i]) {
            run->settled[i] = true;
            if (!take_copy(run, i)) {
                return false;
            }
        }
    }
    return true;
}

static bool try_group(group_run *run) {
    const pb_group *group = run->group;
    for (size_t i = 0; i < group->count; i++) {
        run->launches[i] = run->field->entrants[group->entrants[i]].launch;
    }
    bool goes_on = time_group(run);
    if (goes_on) {
        goes_on = take_results(run);
    }
    for (size_t i = 0; i < group->count; i++) {
        free(run->results[i].failure);
        run->results[i].failure = NULL;
    }
    return goes_on;
}

/* Leaves those that must run again, behind the baseline. Gives how many that makes. */
static size_t keep_unsettled(const group_run *run, size_t *entrants) {
    size_t count = 1;
    for (size_t i = 1; i < run->group->count; i++) {
        if (!run->settled[i]) {
            entrants[count] = entrants[i];
            run->tries[count] = run->tries[i];
            run->settled[count] = false;
            count++;
        }
    }
    return count;
}

static bool run_group(void *user, const pb_group *group) {
    pb_field *field = user;
    size_t *entrants = sc_alloc(group->count, sizeof *entrants);
    memcpy(entrants, group->entrants, group->count * sizeof *entrants);
    pb_group left = *group;
    left.entrants = entrants;
    group_run run = {.field = field,
                     .group = &left,
                     .launches = sc_alloc(group->count, sizeof *run.launches),
                     .results = sc_alloc(group->count, sizeof *run.results),
                     .tries = sc_alloc(group->count, sizeof *run.tries),
                     .settled = sc_alloc(group->count, sizeof *run.settled)};
    bool goes_on = true;
    while (goes_on && (left.count > 1 || !run.settled[0])) {
        goes_on = try_group(&run);
        left.count = keep_unsettled(&run, entrants);
    }
    pb_progress_advance(&field->progress, (double)group->count);
    free(run.settled);
    free(run.tries);
    free(run.results);
    free(run.launches);
    free(entrants);
    return goes_on;
}

static bool is_running(void *user, size_t entrant) {
    const pb_field *field = user;
    return field->entrants[entrant].running;
}

bool pb_field_run(pb_field *field, size_t rounds, double confidence) {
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
    field->rounds_run += rounds;
    pb_field_sum_up(field, confidence);
    return true;
}

static rp_lead lead_over_baseline(const pb_race_entrant *entrant, rp_work work, double confidence) {
    pb_pair *pairs = sc_alloc(entrant->copy_count, sizeof *pairs);
    for (size_t i = 0; i < entrant->copy_count; i++) {
        const pb_paired_copy *copy = &entrant->copies[i];
        pairs[i] = (pb_pair){sample_of(&copy->result, work), copy->baseline};
    }
    const rp_lead lead = pb_lead_of(pairs, entrant->copy_count, confidence);
    free(pairs);
    return lead;
}

static const pb_paired_copy *copy_in_round(const pb_race_entrant *entrant, size_t round) {
    for (size_t i = 0; i < entrant->copy_count; i++) {
        if (entrant->copies[i].round == round) {
            return &entrant->copies[i];
        }
    }
    return NULL;
}

static rp_lead lead_over(const pb_race_entrant *entrant, const pb_race_entrant *other, rp_work work,
                         double confidence) {
    pb_pair *pairs = NULL;
    size_t count = 0;
    for (size_t i = 0; i < entrant->copy_count; i++) {
        const pb_paired_copy *own = &entrant->copies[i];
        const pb_paired_copy *theirs = copy_in_round(other, own->round);
        if (theirs != NULL) {
            pb_pair pair = {sample_of(&own->result, work), sample_of(&theirs->result, work)};
            /* In two groups of one round, each is measured by its own group's baseline. */
            pair.other.cost *= own->baseline.cost / theirs->baseline.cost;
            SC_APPEND(pairs, count) = pair;
        }
    }
    const rp_lead lead = count > 0 ? pb_lead_of(pairs, count, confidence) : (rp_lead){0};
    free(pairs);
    return lead;
}

#define TIMES(entrant, figure) RP_TIMES_OF((entrant)->copies, (entrant)->copy_count, figure)
#define TYPICAL(entrant, figure) (rp_typical_time(TIMES(entrant, result.figure)).value)

static void sum_up(pb_race_entrant *entrant, rp_work work, double confidence) {
    rp_entrant *record = &entrant->record;
    record->rounds = (uint32_t)entrant->copy_count;
    record->lead = lead_over_baseline(entrant, work, confidence);
    record->speedup = record->lead.speedup;
    record->times.cpu_seconds = TYPICAL(entrant, cpu_seconds);
    if (work == RP_WORK_FRAME) {
        record->play_frames = (double)entrant->copies[0].result.frames.play_count;
        record->times.loading_seconds = TYPICAL(entrant, frames.loading_seconds);
        record->times.frame_p50_us = TYPICAL(entrant, frames.p50_us);
        record->times.frame_p99_us = TYPICAL(entrant, frames.p99_us);
        record->times.low_1_percent_fps = TYPICAL(entrant, frames.low_1_percent_fps);
    }
}

void pb_field_sum_up(pb_field *field, double confidence) {
    for (size_t i = 0; i < field->count; i++) {
        pb_race_entrant *entrant = &field->entrants[i];
        entrant->record.over_plain = (rp_lead){0};
        if (!entrant->running || entrant->copy_count == 0) {
            continue;
        }
        sum_up(entrant, field->game.work, confidence);
        const pb_race_entrant *plain = &field->entrants[entrant->record.plain];
        if (!entrant->record.is_setting || !plain->running) {
            continue;
        }
        entrant->record.over_plain = entrant->record.plain == 0
                                         ? entrant->record.lead
                                         : lead_over(entrant, plain, field->game.work, confidence);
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
