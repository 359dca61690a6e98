#include "game/launch.h"

#include "game/probe_log.h"
#include "game/scoreboard.h"

#include <inttypes.h>
#include <sys/wait.h>

pb_start *pb_launch_start(const pb_launch *launch, pb_game *game) {
    return pb_isolation_start(&game->isolation, launch->argv);
}

bool pb_launch_view(const pb_launch *launch, pb_game *game, pb_view_use *view) {
    const char *const *command = pb_launch_start(launch, game)->command;
    if (!pb_isolation_open(&game->isolation, command)) {
        return false;
    }
    *view = pb_isolation_use(&game->isolation, command);
    return true;
}

bool pb_ended_well(const pb_launch *launch, pb_game *game, int status, bool at_limit) {
    const int usual = game->status != 0 ? game->status : pb_launch_start(launch, game)->status;
    return status == W_EXITCODE(usual, 0) || (status == 0 && at_limit);
}

/* The allocator's library as a copy can open it, and then the user's own. NULL for neither. */
static char *preload_beneath(const pb_allocator *allocator, const pb_view *view) {
    sc_string list = {0};
    const char *library = pb_allocator_library(allocator);
    if (library != NULL && view != NULL && strchr(library, '/') != NULL) {
        char *spelling = pb_view_preload_path(view, allocator->provider.path);
        sc_append(&list, "%s", spelling);
        free(spelling);
    } else if (library != NULL) {
        sc_append(&list, "%s", library);
    }
    if (*pb_users_preload() != '\0') {
        sc_append_item(&list, ":", "%s", pb_users_preload());
    }
    return list.length > 0 ? sc_string_finish(&list) : NULL;
}

bool pb_launch_environment(const pb_launch *launch, const pb_game *game, pb_instruments instruments,
                           pb_environment *environment) {
    const char *libraries[3] = {NULL};
    size_t count = 0;
    if (instruments.probe) {
        libraries[count++] = PB_PROBE_LIBRARY;
    }
    if (instruments.clock) {
        libraries[count++] = PB_CLOCK_LIBRARY;
    }
    environment->view = game->isolation.view;
    char *beneath = preload_beneath(launch->allocator, environment->view);
    const bool found = pb_environment_preload(environment, libraries, beneath);
    free(beneath);
    if (!found) {
        return false;
    }
    if (instruments.probe && !pb_environment_offer_profiler(environment, PB_PROBE_LIBRARY)) {
        return false;
    }
    for (char *const *setting = pb_allocator_settings(launch->allocator); *setting; setting++) {
        pb_environment_add(environment, "%s", *setting);
    }
    if (game->frames != 0) {
        pb_environment_add(environment, PB_LAST_FRAME_VARIABLE "=%" PRIu64, game->frames);
        pb_environment_add(environment, PB_SPLASH_CALLS_VARIABLE "=%" PRIu32, game->splash_calls);
    }
    return true;
}
