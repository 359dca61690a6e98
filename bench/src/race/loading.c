#include "race/loading.h"

#include "analysis/phases.h"
#include "game/scratch.h"
#include "game/timer.h"
#include "system/message.h"
#include "system/preload.h"
#include "workload/load.h"

/* Naming a large game's functions takes this long, at the most. */
static const double naming_seconds = 10;

static void add_words(const char ***argv, size_t *count, const char *const *words) {
    for (; *words != NULL; words++) {
        SC_APPEND(*argv, *count) = *words;
    }
}

/* `record` keeps the limit itself, since it has a file to finish after the last frame. */
static bool record(const pb_launch *launch, const pb_game *game, const char *path) {
    const rp_number frames = rp_fixed((double)game->frames, 0);
    const char **argv = NULL;
    size_t count = 0;
    add_words(&argv, &count, (const char *[]){pb_self_path(), "record", "-o", path, NULL});
    if (game->frames != 0) {
        add_words(&argv, &count, (const char *[]){"--frames", frames.text, NULL});
    }
    SC_APPEND(argv, count) = "--";
    add_words(&argv, &count, launch->argv);
    SC_APPEND(argv, count) = NULL;

    pb_launch recorder = *launch;
    recorder.argv = argv;
    recorder.state_of = launch->argv;
    pb_game unlimited = *game;
    unlimited.frames = 0;
    unlimited.run_seconds += naming_seconds;
    pb_copy_result result;
    const bool ran = pb_time_copy(&recorder, &unlimited, &result);
    /* However the game ended, the recording holds its first frames. */
    free(result.failure);
    free(argv);
    return ran;
}

static bool read_loading(const char *path, uint64_t *loading_frames) {
    pb_workload workload;
    if (!pb_workload_open(path, &(pb_workload_request){.shows_notes = true}, &workload)) {
        return pb_error("the game could not be recorded, to find where its loading ends; say it "
                        "with --loading N, or with poolbench_loading() in the game");
    }
    *loading_frames = workload.outline->sliced ? 0 : pb_phases_of(workload.stream).play_first;
    pb_workload_close(&workload);
    return true;
}

bool pb_guess_loading(const pb_launch *launch, const pb_game *game, uint64_t *loading_frames) {
    pb_scratch recording;
    if (!pb_scratch_open_for(&recording, game->isolation.view)) {
        return false;
    }
    bool guessed = record(launch, game, recording.path);
    if (guessed) {
        guessed = read_loading(recording.our_path, loading_frames);
    }
    pb_scratch_close(&recording);
    return guessed;
}
