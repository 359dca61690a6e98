#include "game/foreground.h"

#include "game/descendants.h"
#include "system/clock.h"
#include "system/process.h"

#include <scenarios/base.h>

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_US = 2000,
    GRACE_MS = 3000
};

static const int passed_on[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};

static volatile sig_atomic_t to_pass_on[NSIG];
static volatile sig_atomic_t asked_to_end;
static volatile sig_atomic_t game_pid;

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    /* The terminal's Ctrl-C has reached the game already, and so has one that it sent its group. */
    if (number == SIGHUP || (info->si_code != SI_KERNEL && info->si_pid != game_pid)) {
        to_pass_on[number] = 1;
    }
    if (number != SIGUSR1 && number != SIGUSR2) {
        asked_to_end = 1;
    }
}

/* exec resets a handler but keeps a signal ignored, so the game starts as it would have. */
static void catch_unless_ignored(int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
        action = (struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
        sigaction(number, &action, NULL);
    }
}

bool pb_foreground_start(pb_foreground *game, char *const *argv, const char *const *environment) {
    for (size_t i = 0; i < SC_COUNT(passed_on); i++) {
        catch_unless_ignored(passed_on[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    /* Orphans become our children, so we can tell when the last of them has ended. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    *game = (pb_foreground){
        .pid = pb_process_start(&(pb_process_desc){
            .argv = (const char *const *)argv, .environment = environment, .outlives_us = true})};
    game_pid = game->pid;
    /* A recording that cannot be written is an error to report. */
    signal(SIGPIPE, SIG_IGN);
    return game->pid > 0;
}

static void signal_descendants(int number) {
    pb_descendants found = {0};
    pb_descendants_find(getpid(), &found);
    for (size_t i = 0; i < found.count; i++) {
        pb_descendant_signal(&found.items[i], number);
    }
    free(found.items);
}

/* Once a launcher has ended, the game is among what it left. */
static void pass_signals_on(const pb_foreground *game) {
    for (size_t i = 0; i < SC_COUNT(passed_on); i++) {
        if (to_pass_on[passed_on[i]]) {
            to_pass_on[passed_on[i]] = 0;
            if (game->ended) {
                signal_descendants(passed_on[i]);
            } else {
                kill(game->pid, passed_on[i]);
            }
        }
    }
}

void pb_foreground_poll(pb_foreground *game) {
    pass_signals_on(game);
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
        if (game->on_end != NULL) {
            game->on_end(game->context, child, status);
        }
        if (child == game->pid && !game->ended) {
            game->ended = true;
            game->status = status;
            game->ended_ns = pb_now_ns();
        }
    }
    game->has_descendants = game->ended && child == 0;
    game->interrupted = asked_to_end;
}

void pb_foreground_wait(pb_foreground *game) {
    for (pb_foreground_poll(game); !game->ended; pb_foreground_poll(game)) {
        usleep(POLL_US);
    }
}

void pb_foreground_end(pb_foreground *game) {
    int64_t deadline_ns = pb_now_ns() + GRACE_MS * INT64_C(1000000);
    signal_descendants(SIGTERM);
    while ((!game->ended || game->has_descendants) && pb_now_ns() < deadline_ns) {
        usleep(POLL_US);
        pb_foreground_poll(game);
    }
    signal_descendants(SIGKILL);
    pb_foreground_wait(game);
}

int pb_foreground_exit_status(const pb_foreground *game) {
    if (!WIFSIGNALED(game->status)) {
        return WEXITSTATUS(game->status);
    }
    int number = WTERMSIG(game->status);
    prctl(PR_SET_DUMPABLE, 0); /* our core would replace the game's */
    signal(number, SIG_DFL);
    raise(number);
    return 128 + number;
}
