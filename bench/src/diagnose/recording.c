#include "diagnose/recording.h"

#include "game/observe.h"
#include "game/recording.h"
#include "system/message.h"
#include "system/output.h"

#include <reports/diagnosis.h>

/* Besides the first run, one that shows that the game starts from what that left. A game that fails
 * may still have played, and its recording says how it ended. */
static bool rehearse(const pb_launch *launch, pb_game *game) {
    pb_observation observation;
    if (!pb_observe(launch, game, &observation)) {
        return false;
    }
    if (observation.result.failure != NULL) {
        pb_warning("%s", observation.result.failure);
        free(observation.result.failure);
    }
    return true;
}

static bool keep(const pb_recorded_copy *copy, const char *folder) {
    FILE *recording = copy->recording.file;
    char block[1 << 16];
    size_t length = fread(block, 1, sizeof block, recording);
    if (length == 0) {
        char *output = pb_scratch_end(&copy->errors);
        pb_error("record made no recording; %s", output);
        free(output);
        return false;
    }
    FILE *out = pb_output_open(folder, RP_RECORDING_NAME);
    if (out == NULL) {
        return false;
    }
    for (; length > 0; length = fread(block, 1, sizeof block, recording)) {
        fwrite(block, 1, length, out);
    }
    return pb_output_commit();
}

static bool record_game(const pb_race_request *request, pb_game *game) {
    const pb_launch launch = {
        .argv = request->command, .allocator = &request->allocators->items[0], .any_malloc = true};
    if (!rehearse(&launch, game)) {
        return false;
    }
    /* As in the line for CI, whatever the rehearsal made of them. */
    game->frames = request->game.frames;
    game->seconds = request->game.seconds;
    pb_recorded_copy copy;
    bool recorded = pb_record_copy(&launch, game, &copy);
    if (recorded) {
        recorded = keep(&copy, request->folder);
    }
    pb_recorded_copy_close(&copy);
    return recorded;
}

bool pb_record_protected(const pb_race_request *request) {
    pb_game game = request->game;
    const bool recorded = record_game(request, &game);
    pb_game_free(&game);
    return recorded;
}
