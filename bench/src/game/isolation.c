#include "game/isolation.h"

#include "game/desktop.h"
#include "system/message.h"

#include <stdlib.h>

bool pb_isolation_open(pb_isolation *isolation, const char *const *command) {
    if (isolation->real_files || isolation->view != NULL) {
        return true;
    }
    if (!isolation->shares_network && pb_desktop_needs_network()) {
        isolation->shares_network = true;
        pb_notice(
            "the display or the sound is reached over the network, so copies share its ports");
    }
    sc_error error;
    isolation->view = pb_view_open(command, isolation->shares_network, &error);
    if (isolation->view == NULL) {
        return pb_error("the game was not run, since this system allows no throw-away view of your "
                        "files (%s). It would run many times, and may be ended in mid-write. Allow "
                        "user namespaces, or back up its saves and add --real-files",
                        error.message);
    }
    return true;
}

pb_start *pb_isolation_start(pb_isolation *isolation, const char *const *command) {
    for (size_t i = 0; i < isolation->start_count; i++) {
        if (isolation->starts[i].command == command) {
            return &isolation->starts[i];
        }
    }
    pb_start *start = &SC_APPEND(isolation->starts, isolation->start_count);
    *start = (pb_start){.command = command, .state = ++isolation->states_used};
    return start;
}

void pb_isolation_forget(pb_isolation *isolation, pb_start *start) {
    start->state = ++isolation->states_used;
}

pb_view_use pb_isolation_use(pb_isolation *isolation, const char *const *command) {
    const pb_start *start = pb_isolation_start(isolation, command);
    return (pb_view_use){isolation->view, start->state, start->stage == PB_START_WRITING};
}

void pb_isolation_free(pb_isolation *isolation) {
    pb_view_close(isolation->view);
    free(isolation->starts);
    isolation->view = NULL;
    isolation->starts = NULL;
    isolation->start_count = 0;
}
