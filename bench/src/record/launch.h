/* The recorded command and its descendants. Signals sent to poolbench go on to the command, and
 * poolbench ends as the command did, so that whoever started it sees no difference. */
#ifndef BENCH_RECORD_LAUNCH_H
#define BENCH_RECORD_LAUNCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct pb_game {
    pid_t pid;
    bool ended;
    int status; /* as waitpid gives it, once it has ended */
    int64_t ended_ns;
    bool has_descendants; /* still running after it ended, as when a launcher does not wait */
    bool interrupted;     /* poolbench has had a signal that asks it to end */
} pb_game;

/* `environment` is as in pb_process_desc. Gives false after reporting. */
bool pb_game_start(pb_game *game, char *const *argv, const char *const *environment);

/* Passes signals on and updates the fields. Does not block. */
void pb_game_poll(pb_game *game);

void pb_game_wait(pb_game *game);

/* Asks the command and all that it started to end, and kills what is left after a few seconds. */
void pb_game_end(pb_game *game);

/* Gives the command's exit status, or does not return if a signal killed it. */
int pb_game_exit_status(const pb_game *game);

#endif
