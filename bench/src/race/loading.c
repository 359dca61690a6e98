#include "race/loading.h"

#include "analysis/phases.h"
#include "game/recording.h"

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

pb_guess pb_guess_loading(const pb_launch *launch, pb_game *game, uint64_t *loading_frames) {
    pb_recorded_copy copy;
    pb_guess guess = PB_GUESS_FAILED;
    /* However the game ended, the recording holds its first frames. */
    if (pb_record_copy(launch, game, &copy)) {
        guess = read_loading(copy.recording.our_path, loading_frames);
    }
    pb_recorded_copy_close(&copy);
    return guess;
}
