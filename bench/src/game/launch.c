#include "game/launch.h"

#include "game/probe_log.h"
#include "game/quoting.h"
#include "game/scoreboard.h"
#include "system/preload.h"

#include <inttypes.h>

bool pb_launch_environment(const pb_launch *launch, const pb_game *game, pb_instruments instruments,
                           pb_environment *environment) {
    /* The last of ours starts first, so the pools lie beneath the probe, which counts every call.
     */
    const char *libraries[4] = {NULL};
    size_t count = 0;
    if (instruments.probe) {
        libraries[count++] = PB_PROBE_LIBRARY;
    }
    if (instruments.clock) {
        libraries[count++] = PB_CLOCK_LIBRARY;
    }
    if (launch->pools != NULL) {
        libraries[count] = PB_POOLS_LIBRARY;
    }
    if (!pb_environment_preload(environment, libraries, pb_allocator_library(launch->allocator))) {
        return false;
    }
    for (char *const *setting = pb_allocator_settings(launch->allocator); *setting; setting++) {
        pb_environment_add(environment, "%s", *setting);
    }
    if (launch->pools != NULL) {
        pb_environment_add(environment, PB_POOLS_VARIABLE "=%s", launch->pools);
    }
    if (game->frames != 0) {
        pb_environment_add(environment, PB_LAST_FRAME_VARIABLE "=%" PRIu64, game->frames);
    }
    return true;
}

/* `name` ends at any `=`. */
static void add_assignment(sc_string *words, const char *name, const char *value) {
    char *quoted = pb_quote_words((const char *[]){value, NULL});
    sc_append_item(words, " ", "%.*s=%s", (int)strcspn(name, "="), name, quoted);
    free(quoted);
}

static void add_preload(sc_string *words, const pb_launch *launch) {
    sc_string libraries = {0};
    char *pools = launch->pools != NULL ? pb_find_companion(PB_POOLS_LIBRARY) : NULL;
    if (pools != NULL) {
        sc_append(&libraries, "%s", pools);
    }
    const char *library = pb_allocator_library(launch->allocator);
    if (library != NULL) {
        /* A bare name outlasts an upgrade, and a path may be one that only we can open. */
        const bool is_path = strchr(library, '/') != NULL;
        sc_append_item(&libraries, ":", "%s", is_path ? launch->allocator->provider.path : library);
    }
    if (libraries.length > 0) {
        add_assignment(words, "LD_PRELOAD", libraries.text);
    }
    sc_string_free(&libraries);
    free(pools);
}

char *pb_launch_words(const pb_launch *launch) {
    sc_string words = {0};
    add_preload(&words, launch);
    for (char *const *setting = pb_allocator_settings(launch->allocator); *setting; setting++) {
        add_assignment(&words, *setting, strchr(*setting, '=') + 1);
    }
    if (launch->pools != NULL) {
        add_assignment(&words, PB_POOLS_VARIABLE, launch->pools);
    }
    return sc_string_finish(&words);
}
