/* A game that the user plays, with its descendants. Unlike a copy, it keeps poolbench's terminal,
 * input and output, and outlives poolbench. Signals sent to poolbench go on to the command, and
 * poolbench ends as the command did, so that whoever started it sees no difference. */
#ifndef BENCH_GAME_FOREGROUND_H
#define BENCH_GAME_FOREGROUND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct pb_foreground {
    pid_t pid;
    bool ended;
    int status; /* as waitpid gives it, once it has ended */
    int64_t ended_ns;
    bool has_descendants; /* still running after it ended, as when a launcher does not wait */
    bool interrupted;     /* poolbench has had a signal that asks it to end */
    /* Optional, and set after the start: it hears of the command's end and of each orphan's. */
    void (*on_end)(void *context, pid_t pid, int status);
    void *context;
} pb_foreground;

/* `environment` is as in pb_process_desc. Gives false after reporting. */
bool pb_foreground_start(pb_foreground *game, char *const *argv, const char *const *environment);

/* Passes signals on and updates the fields. Does not block. */
void pb_foreground_poll(pb_foreground *game);

void pb_foreground_wait(pb_foreground *game);

/* Asks the command and all that it started to end, and kills what is left after a few seconds. */
void pb_foreground_end(pb_foreground *game);

/* Gives the command's exit status, or does not return if a signal killed it. */
int pb_foreground_exit_status(const pb_foreground *game);

#endif
