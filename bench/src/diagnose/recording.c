#include "diagnose/recording.h"

#include "game/observe.h"
#include "game/scratch.h"
#include "system/message.h"
#include "system/output.h"
#include "system/preload.h"

#include <reports/diagnosis.h>

#include <inttypes.h>

enum {
    POLL_US = 5000
};

char **pb_record_words(const pb_race_request *request, const char *poolbench, const char *path) {
    const pb_game *game = &request->game;
    char **words = NULL;
    size_t count = 0;
    const char *const start[] = {poolbench, "record", "-o", path};
    for (size_t i = 0; i < SC_COUNT(start); i++) {
        SC_APPEND(words, count) = sc_copy_text(start[i]);
    }
    if (game->frames != 0) {
        SC_APPEND(words, count) = sc_format("--frames=%" PRIu64, game->frames);
    }
    if (game->seconds > 0) {
        SC_APPEND(words, count) = sc_format("--seconds=%g", game->seconds);
    }
    if (game->only_program != NULL) {
        SC_APPEND(words, count) = sc_format("--process=%s", basename(game->only_program));
    }
    SC_APPEND(words, count) = sc_copy_text("--");
    for (const char *const *word = request->command; *word != NULL; word++) {
        SC_APPEND(words, count) = sc_copy_text(*word);
    }
    SC_APPEND(words, count) = NULL;
    return words;
}

void pb_record_words_free(char **words) {
    for (char **word = words; *word != NULL; word++) {
        free(*word);
    }
    free((void *)words);
}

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

/* `record` would wait for ever for a helper that stays behind, and finishes its file when asked. */
static void follow(pb_family *family, const pb_game *game) {
    const double late_seconds = 5 * game->run_seconds + 1;
    bool asked = false;
    while (!pb_family_command_ended(family)) {
        const pb_descendants *processes = pb_family_processes(family);
        if (!asked && processes->count > 1 && pb_are_helpers(processes, 1, &game->helpers) &&
            (double)pb_family_running_ns(family) * 1e-9 > late_seconds) {
            pb_descendant_signal(&processes->items[0], SIGTERM);
            asked = true;
        }
        usleep(POLL_US);
    }
    pb_family_end(family, false);
}

static bool keep(const pb_scratch *recording, const pb_scratch *errors, const char *folder) {
    char block[1 << 16];
    size_t length = fread(block, 1, sizeof block, recording->file);
    if (length == 0) {
        char *output = pb_scratch_end(errors);
        pb_error("record made no recording; %s", output);
        free(output);
        return false;
    }
    FILE *out = pb_output_open(folder, RP_RECORDING_NAME);
    if (out == NULL) {
        return false;
    }
    for (; length > 0; length = fread(block, 1, sizeof block, recording->file)) {
        fwrite(block, 1, length, out);
    }
    return pb_output_commit();
}

static bool record_into(const pb_race_request *request, const pb_game *game, pb_view_use view,
                        const pb_scratch *recording, const pb_scratch *errors) {
    char **words = pb_record_words(request, pb_self_path(), recording->path);
    pb_family family;
    const bool started =
        pb_scratch_start(&family, (const char *const *)words, NULL, NULL, view, errors);
    pb_record_words_free(words);
    if (!started) {
        return false;
    }
    follow(&family, game);
    return keep(recording, errors, request->folder);
}

static bool record_game(const pb_race_request *request, pb_game *game) {
    const pb_launch launch = {
        .argv = request->command, .allocator = &request->allocators->items[0], .any_malloc = true};
    if (!rehearse(&launch, game)) {
        return false;
    }
    pb_view_use view;
    if (!pb_launch_view(&launch, game, &view)) {
        return false;
    }
    pb_scratch recording = {0};
    pb_scratch errors = {0};
    bool recorded = false;
    if (pb_scratch_open_for(&recording, view.view) && pb_scratch_open(&errors)) {
        recorded = record_into(request, game, view, &recording, &errors);
    }
    pb_scratch_close(&errors);
    pb_scratch_close(&recording);
    return recorded;
}

bool pb_record_protected(const pb_race_request *request) {
    pb_game game = request->game;
    const bool recorded = record_game(request, &game);
    pb_game_free(&game);
    return recorded;
}
