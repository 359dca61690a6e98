#include "diagnose/recording.h"

#include "game/crash.h"
#include "game/observe.h"
#include "game/recording.h"
#include "system/message.h"
#include "system/output.h"

#include <reports/diagnosis.h>

enum {
    LEAST_PLAY_FRAMES = 10
};

/* Of a game without frames. */
static const double least_play_seconds = 1;

char *pb_recording_path(const pb_race_request *request, const char *name) {
    return sc_format("%s%s/%s", request->folder[0] == '-' ? "./" : "", request->folder, name);
}

/* Besides the first run, one that shows that the game starts from what that left. A game that
 * crashes in play is still worth a recording, which says how it ended. One that fails otherwise may
 * never have played. */
static bool rehearse(const pb_launch *launch, pb_game *game, pb_copy_result *seen) {
    pb_observation observation;
    if (!pb_observe(launch, game, &observation)) {
        return false;
    }
    const pb_copy_result *result = &observation.result;
    *seen = *result;
    seen->failure = NULL;
    if (result->failure == NULL) {
        return true;
    }
    const bool played =
        result->frames.play_count >= LEAST_PLAY_FRAMES ||
        (pb_is_crash(result->ending.status) && result->cpu_seconds >= least_play_seconds);
    if (played) {
        pb_warning("%s", result->failure);
    } else {
        pb_error("%s", result->failure);
    }
    free(result->failure);
    return played;
}

static bool keep(const pb_recorded_copy *copy, const char *folder, const char *name) {
    FILE *recording = copy->recording.file;
    char block[1 << 16];
    size_t length = fread(block, 1, sizeof block, recording);
    if (length == 0) {
        char *output = pb_scratch_end(&copy->errors);
        pb_error("record made no recording; %s", output);
        free(output);
        return false;
    }
    FILE *out = pb_output_open(folder, name);
    if (out == NULL) {
        return false;
    }
    for (; length > 0; length = fread(block, 1, sizeof block, recording)) {
        fwrite(block, 1, length, out);
    }
    return pb_output_commit();
}

static bool record_once(const pb_launch *launch, pb_game *game, const char *folder,
                        const char *name) {
    pb_recorded_copy copy;
    bool recorded = pb_record_copy(launch, game, &copy);
    if (recorded) {
        recorded = keep(&copy, folder, name);
    }
    pb_recorded_copy_close(&copy);
    return recorded;
}

/* A sizing run is slow, so its limit is in frames. Should it fail, tune still ranks the garbage,
 * and says how to get sizes. */
static void record_lifetimes(const pb_launch *launch, pb_game *game, uint64_t frames,
                             const char *folder) {
    pb_notice("a sizing run too, since this is a .NET game; its forced collections make it slower");
    game->records_lifetimes = true;
    game->frames = frames;
    game->seconds = 0;
    record_once(launch, game, folder, RP_SIZING_RUN_NAME);
}

static bool record_game(const pb_race_request *request, pb_game *game) {
    const pb_launch launch = {
        .argv = request->command, .allocator = &request->allocators->items[0], .any_malloc = true};
    pb_copy_result seen;
    if (!rehearse(&launch, game, &seen)) {
        return false;
    }
    /* As in the line for CI, whatever the rehearsal made of them. */
    game->frames = request->game.frames;
    game->seconds = request->game.seconds;
    if (!record_once(&launch, game, request->folder, RP_RECORDING_NAME)) {
        return false;
    }
    /* An earlier one belongs to the recording that has just been replaced. */
    char *earlier = pb_recording_path(request, RP_SIZING_RUN_NAME);
    unlink(earlier);
    free(earlier);
    if (seen.collections.are_counted && seen.frames.count > 0) {
        record_lifetimes(&launch, game, seen.frames.count, request->folder);
    }
    return true;
}

bool pb_record_protected(const pb_race_request *request) {
    pb_game game = request->game;
    const bool recorded = record_game(request, &game);
    pb_game_free(&game);
    return recorded;
}
