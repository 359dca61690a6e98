#include "game/recording.h"

#include "system/preload.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

enum {
    POLL_US = 5000
};

/* Naming a large game's functions takes this long, at the most. */
static const double naming_seconds = 10;
/* And so does a collection that a sizing run forces, which may be in every frame. */
static const double collection_seconds = 1;

char **pb_record_words(const char *const *command, const pb_game *game, const char *poolbench,
                       const char *path) {
    char **words = NULL;
    size_t count = 0;
    const char *const opening[] = {poolbench, "record", "-o", path};
    for (size_t i = 0; i < SC_COUNT(opening); i++) {
        SC_APPEND(words, count) = sc_copy_text(opening[i]);
    }
    if (game->records_lifetimes) {
        SC_APPEND(words, count) = sc_copy_text("--lifetimes");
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
    for (const char *const *word = command; *word != NULL; word++) {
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

/* `record` keeps the game's limits itself, since it has a file to finish after the last frame. It
 * would wait for ever for a helper that stays behind, and finishes its file when asked. */
static void follow(pb_family *family, const pb_game *game) {
    const double late_seconds = 5 * game->run_seconds + 1;
    const double forced_seconds =
        game->records_lifetimes ? (double)game->frames * collection_seconds : 0;
    const double lost_seconds = 20 * (game->run_seconds + naming_seconds) + forced_seconds;
    bool asked = false;
    while (!pb_family_command_ended(family)) {
        const double seconds = (double)pb_family_running_ns(family) * 1e-9;
        if (game->known && seconds > lost_seconds) {
            break;
        }
        const pb_descendants *processes = pb_family_processes(family);
        if (!asked && processes->count > 1 && pb_are_helpers(processes, 1, &game->helpers) &&
            seconds > late_seconds) {
            pb_descendant_signal(&processes->items[0], SIGTERM);
            asked = true;
        }
        usleep(POLL_US);
    }
    pb_family_end(family, false);
}

static bool start(pb_family *family, const pb_launch *launch, const pb_game *game, pb_view_use view,
                  const pb_recorded_copy *copy) {
    pb_game unlimited = *game;
    unlimited.frames = 0;
    pb_environment environment = {0};
    if (!pb_launch_environment(launch, &unlimited, (pb_instruments){0}, &environment)) {
        return false;
    }
    char **words = pb_record_words(launch->argv, game, pb_self_path(), copy->recording.path);
    const bool started = pb_scratch_start(family, (const char *const *)words, environment.items,
                                          NULL, view, &copy->errors);
    pb_record_words_free(words);
    pb_environment_free(&environment);
    return started;
}

bool pb_record_copy(const pb_launch *launch, pb_game *game, pb_recorded_copy *copy) {
    *copy = (pb_recorded_copy){0};
    pb_view_use view;
    if (!pb_launch_view(launch, game, &view)) {
        return false;
    }
    if (!pb_scratch_open_for(&copy->recording, view.view)) {
        return false;
    }
    if (!pb_scratch_open(&copy->errors)) {
        return false;
    }
    pb_family family;
    if (!start(&family, launch, game, view, copy)) {
        return false;
    }
    follow(&family, game);
    return true;
}

void pb_recorded_copy_close(pb_recorded_copy *copy) {
    pb_scratch_close(&copy->errors);
    pb_scratch_close(&copy->recording);
}
