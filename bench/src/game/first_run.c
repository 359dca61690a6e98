#include "game/first_run.h"

#include "game/timer.h"
#include "system/message.h"

#include <sys/wait.h>

enum {
    LEAST_FRAMES = 10,
    /* A shell reports a command that it cannot run, or that a signal ended, within these. */
    FIRST_SHELL_STATUS = 126,
    LAST_SHELL_STATUS = 192
};

bool pb_shows_usual_status(const pb_copy_result *first) {
    const int status = first->ending.status;
    const int code = WEXITSTATUS(status);
    return WIFEXITED(status) && (code < FIRST_SHELL_STATUS || code > LAST_SHELL_STATUS) &&
           first->frames.play_count >= LEAST_FRAMES;
}

bool pb_warm_up(const pb_launch *launch, pb_game *game) {
    pb_start *start = pb_launch_start(launch, game);
    if (start->stage != PB_START_NEW) {
        return true;
    }
    start->stage = PB_START_WRITING;
    pb_copy_result first;
    bool goes_on = pb_time_copy(launch, game, &first);
    start->stage = PB_START_ON_TRIAL;
    start->cut_short = first.at_limit;
    start->wall_seconds = first.ending.wall_seconds;
    if (first.endless && !game->known) {
        goes_on = pb_error("%s", first.failure);
    } else if (first.failure != NULL && game->status == 0 && pb_shows_usual_status(&first)) {
        start->status = WEXITSTATUS(first.ending.status);
    } else if (first.failure != NULL) {
        pb_isolation_forget(&game->isolation, start);
        start->cut_short = false;
    }
    free(first.failure);
    return goes_on;
}
