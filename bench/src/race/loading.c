#include "race/loading.h"

#include "analysis/phases.h"
#include "game/scratch.h"
#include "game/timer.h"
#include "system/preload.h"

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

static pb_guess read_loading(const char *path, uint64_t *loading_frames) {
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return PB_GUESS_NOT_RECORDED;
    }
    sc_error error;
    sc_stream *stream = sc_stream_open(file, path, &(sc_load_options){0}, NULL, &error);
    const bool has_frames = stream != NULL && !sc_stream_outline(stream)->sliced;
    if (has_frames) {
        *loading_frames = pb_phases_of(stream).play_first;
    }
    sc_stream_close(stream);
    fclose(file);
    return has_frames ? PB_GUESS_MADE : PB_GUESS_NOT_RECORDED;
}

pb_guess pb_guess_loading(const pb_launch *launch, const pb_game *game, uint64_t *loading_frames) {
    pb_scratch recording;
    if (!pb_scratch_open_for(&recording, game->isolation.view)) {
        return PB_GUESS_FAILED;
    }
    pb_guess guess = PB_GUESS_FAILED;
    if (record(launch, game, recording.path)) {
        guess = read_loading(recording.our_path, loading_frames);
    }
    pb_scratch_close(&recording);
    return guess;
}
