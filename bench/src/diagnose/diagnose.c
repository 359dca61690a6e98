#include "diagnose/diagnose.h"

#include "diagnose/recording.h"
#include "diagnose/stage.h"
#include "game/executable.h"
#include "game/quoting.h"
#include "game/recording.h"
#include "profile/profile.h"
#include "system/message.h"
#include "system/output.h"
#include "tune/tune.h"

#include <inttypes.h>
#include <stdlib.h>

#define BASELINE_NAME "baseline.pbt"
#define NEW_NAME "new.pbt"

/* With the other stages and the winner's runs alone, this keeps a game of two
 * seconds under five minutes. */
static const double race_seconds = 180;

static bool run_record(const void *request, pb_answer_taker answer) {
    (void)answer;
    return pb_record_protected(request);
}

static pb_workload_request workload_of(const pb_race_request *request) {
    return (pb_workload_request){.simulation.seed = 1,
                                 .has_loading = request->has_loading,
                                 .loading_frames = (uint32_t)request->loading_frames};
}

static bool run_profile(const void *user, pb_answer_taker answer) {
    const pb_race_request *request = user;
    char *path = pb_recording_path(request, RP_RECORDING_NAME);
    const bool done = pb_profile(&(pb_profile_request){.path = path,
                                                       .workload = workload_of(request),
                                                       .folder = request->folder,
                                                       .answer = answer});
    free(path);
    return done;
}

static bool run_tune(const void *user, pb_answer_taker answer) {
    const pb_race_request *request = user;
    char *path = pb_recording_path(request, RP_RECORDING_NAME);
    char *sizing_path = pb_recording_path(request, RP_SIZING_RUN_NAME);
    const char *paths[] = {path, sizing_path};
    pb_declarations declarations = {0};
    pb_tune_request tuning = pb_tune_defaults(true);
    tuning.workloads = (pb_words){paths, access(sizing_path, F_OK) == 0 ? 2 : 1};
    tuning.workload = workload_of(request);
    tuning.declarations = &declarations;
    tuning.allocators = *request->allocators;
    tuning.folder = request->folder;
    tuning.answer = answer;
    const bool done = pb_tune(&tuning) == PB_EXIT_OK;
    pb_declarations_destroy(&declarations);
    free(sizing_path);
    free(path);
    return done;
}

static bool run_race(const void *user, pb_answer_taker answer) {
    pb_race_request request = *(const pb_race_request *)user;
    request.no_settings = request.quick;
    request.most_seconds = request.quick ? race_seconds / 3 : race_seconds;
    request.quick = true;
    request.answer = answer;
    return pb_race(&request);
}

static void run_stages(const pb_race_request *request, rp_diagnosis *diagnosis) {
    const bool limited = request->game.frames != 0 || request->game.seconds > 0;
    pb_notice("1 of 4, record: three runs of the game%s",
              limited ? "" : ", which must end by itself, or have --frames or --seconds");
    diagnosis->record = pb_run_stage(run_record, request, NULL);
    if (diagnosis->record.failure == NULL) {
        pb_notice("2 of 4, profile");
        diagnosis->profile = pb_run_stage(run_profile, request, rp_word_profile);
        pb_notice("3 of 4, tune");
        diagnosis->tune = pb_run_stage(run_tune, request, rp_word_tuning);
    } else {
        diagnosis->profile.failure = sc_copy_text(diagnosis->record.failure);
        diagnosis->tune.failure = sc_copy_text("there is no recording.");
    }
    pb_notice("4 of 4, race: most of the time");
    diagnosis->race = pb_run_stage(run_race, request, rp_word_race);
}

static void word_lines(const pb_race_request *request, rp_diagnosis *diagnosis) {
    diagnosis->command = pb_shell_command(request->command);
    char *path = pb_recording_path(request, RP_RECORDING_NAME);
    diagnosis->keep_line = pb_shell_command((const char *[]){"cp", path, BASELINE_NAME, NULL});
    free(path);

    char **words = pb_record_words(request->command, &request->game, "poolbench", NEW_NAME);
    char *record = pb_shell_command((const char *const *)words);
    pb_record_words_free(words);
    /* Not &&: `record` ends as the game did, and `check` judges how that was. A game that cannot
     * start leaves an earlier file in place, which `check` must not take for the new one. */
    sc_string line = {0};
    sc_append(&line,
              "rm -f " NEW_NAME "; %s; poolbench check " NEW_NAME " --baseline " BASELINE_NAME,
              record);
    if (request->has_loading) {
        sc_append(&line, " --loading %" PRIu64, request->loading_frames);
    }
    diagnosis->check_line = sc_string_finish(&line);
    free(record);
}

static bool publish(const rp_diagnosis *diagnosis, const char *folder) {
    const bool written = pb_output_finish(rp_write_diagnosis(diagnosis, PB_DESTINATION(folder)));
    if (written) {
        pb_notice("wrote diagnosis.html and diagnosis.md in %s, beside the stages' own files\n",
                  folder);
    }
    return rp_write_diagnosis_terminal(stdout, diagnosis) && written;
}

/* What would stop every stage is said once. */
static bool can_start(const pb_race_request *request) {
    if (!pb_command_runs(request->command[0])) {
        return false;
    }
    pb_isolation isolation = request->game.isolation;
    const bool isolated = pb_isolation_open(&isolation, request->command);
    pb_isolation_free(&isolation);
    return isolated && pb_output_prepare(request->folder);
}

bool pb_diagnose(const pb_race_request *request) {
    if (!can_start(request)) {
        return false;
    }
    rp_diagnosis diagnosis = {0};
    run_stages(request, &diagnosis);
    word_lines(request, &diagnosis);
    bool whole = publish(&diagnosis, request->folder);
    rp_stage_outcome *stages[] = {&diagnosis.record, &diagnosis.profile, &diagnosis.tune,
                                  &diagnosis.race};
    for (size_t i = 0; i < SC_COUNT(stages); i++) {
        whole &= stages[i]->failure == NULL;
        pb_stage_outcome_free(stages[i]);
    }
    free(diagnosis.check_line);
    free(diagnosis.keep_line);
    free(diagnosis.command);
    return whole;
}
