#include "race/rounds.h"

#include "game/entrant.h"
#include "game/timer.h"
#include "measure/schedule.h"
#include "race/room.h"
#include "race/tally.h"
#include "system/message.h"

#include <string.h>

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

/* For a copy that ended well. */
static bool take_copy(const group_run *run, size_t index) {
    pb_field *field = run->field;
    pb_race_entrant *entrant = &field->entrants[run->group->entrants[index]];
    const pb_copy_result *result = &run->results[index];
    SC_APPEND(entrant->copies, entrant->copy_count) = (pb_paired_copy){
        *result, pb_sample_of(&run->results[0], field->game.work), run->group->round};
    const rp_entrant_role role = entrant->record.role;
    if (role == RP_ENTRANT_BASELINE || role == RP_ENTRANT_CONTROL) {
        pb_usual_work_add(&field->usual_work, result);
        return true;
    }
    return pb_field_check_work(field, entrant, result, true);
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
            if (!pb_race_entrant_fail(entrant, failure)) {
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
    left.round += field->rounds_run; /* so that the order of turns goes on rotating */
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

static bool run_rounds(pb_field *field, size_t rounds, double confidence) {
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

void pb_field_forget_rounds(pb_field *field) {
    for (size_t i = 0; i < field->count; i++) {
        free(field->entrants[i].copies);
        field->entrants[i].copies = NULL;
        field->entrants[i].copy_count = 0;
    }
}

/* Threads that spin fill whole time slices on one core. So once the baseline's first copy shows
 * that, the rounds start again, with one copy at a time on all cores. */
bool pb_field_run(pb_field *field, size_t rounds, double confidence) {
    if (field->game.spin == RP_SPIN_THREADS) {
        field->at_once = 1; /* a later entrant may have shown it */
    }
    if (field->rounds_run > 0 || field->at_once == 1) {
        return run_rounds(field, rounds, confidence);
    }
    if (!run_rounds(field, 1, confidence)) {
        return false;
    }
    const pb_race_entrant *baseline = &field->entrants[0];
    if (baseline->copy_count > 0) {
        pb_game_learn_turns(&field->game, &baseline->copies[0].result, field->cost_alone);
    }
    if (field->game.spin != RP_SPIN_THREADS) {
        return run_rounds(field, rounds - 1, confidence);
    }
    field->at_once = 1;
    pb_field_forget_rounds(field);
    return run_rounds(field, rounds, confidence);
}
