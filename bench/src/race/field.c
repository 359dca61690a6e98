#include "race/field.h"

#include "game/entrant.h"
#include "game/ship_line.h"
#include "race/loading.h"
#include "system/message.h"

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

bool pb_race_entrant_fail(pb_race_entrant *entrant, const char *failure) {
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

bool pb_field_check_work(pb_field *field, pb_race_entrant *entrant, const pb_copy_result *result,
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

static void prove_collector_setting(const pb_field *field, pb_race_entrant *entrant,
                                    pb_collections seen) {
    if (!pb_sets_collector(entrant->launch.allocator)) {
        return;
    }
    const char *doubt = pb_doubt_of_collector_setting(seen, field->collections);
    if (doubt != NULL) {
        entrant->record.ineffective = true;
        pb_entrant_note(&entrant->record, "%s", doubt);
    } else {
        pb_entrant_note(
            &entrant->record, "Collections: %s against %s; in the background: %s against %s.",
            rp_count((double)seen.count).text, rp_count((double)field->collections.count).text,
            rp_count((double)seen.background_pauses).text,
            rp_count((double)field->collections.background_pauses).text);
    }
}

bool pb_field_enter(pb_field *field, pb_launch launch, char *name, rp_entrant_role role) {
    pb_race_entrant *entrant = add(field, launch, name, role);
    pb_observation observation;
    if (!pb_observe(&launch, &field->game, &observation)) {
        return false;
    }
    pb_progress_advance(&field->progress, 1);
    if (observation.result.failure != NULL) {
        const bool goes_on = pb_race_entrant_fail(entrant, observation.result.failure);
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
        prove_collector_setting(field, entrant, result->collections);
        return pb_field_check_work(field, entrant, result, false);
    }
    field->collections = result->collections;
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

void pb_field_free(pb_field *field) {
    for (size_t i = 0; i < field->count; i++) {
        free(field->entrants[i].copies);
        free(field->entrants[i].name);
        free(field->entrants[i].record.launch);
    }
    free(field->entrants);
    pb_game_free(&field->game);
}
