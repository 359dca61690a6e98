#include "record/game.h"

#include "system/clock.h"
#include "system/memory.h"
#include "system/process.h"

#include <signal.h>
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

bool pb_game_start(pb_game *game, char *const *argv, const char *const *environment) {
    for (size_t i = 0; i < PB_COUNT(passed_on); i++) {
        catch_unless_ignored(passed_on[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    /* Orphans become our children, so we can tell when the last of them has ended. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    *game = (pb_game){.pid = pb_process_start(&(pb_process_desc){.argv = (const char *const *)argv,
                                                                 .environment = environment,
                                                                 .outlives_us = true})};
    game_pid = game->pid;
    /* A recording that cannot be written is an error to report. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return game->pid > 0;
}

void pb_game_poll(pb_game *game) {
    for (size_t i = 0; i < PB_COUNT(passed_on); i++) {
        if (to_pass_on[passed_on[i]] && !game->ended) {
            to_pass_on[passed_on[i]] = 0;
            kill(game->pid, passed_on[i]);
        }
    }
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
        if (child == game->pid && !game->ended) {
            game->ended = true;
            game->status = status;
            game->ended_ns = pb_now_ns();
        }
    }
    game->has_descendants = game->ended && child == 0;
    game->interrupted = asked_to_end;
}

void pb_game_wait(pb_game *game) {
    for (pb_game_poll(game); !game->ended; pb_game_poll(game)) {
        usleep(POLL_US);
    }
}

/* Drops the processes that have ended, whose ids may come to name others. */
static size_t signal_all(const pb_game *game, pid_t *descendants, size_t count, int number) {
    if (!game->ended) {
        kill(game->pid, number);
    }
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        if (descendants[i] != game->pid && kill(descendants[i], number) == 0) {
            descendants[left++] = descendants[i];
        }
    }
    return left;
}

void pb_game_end(pb_game *game, pid_t *descendants, size_t count) {
    int64_t deadline_ns = pb_now_ns() + GRACE_MS * INT64_C(1000000);
    count = signal_all(game, descendants, count, SIGTERM);
    while ((count > 0 || !game->ended) && pb_now_ns() < deadline_ns) {
        usleep(POLL_US);
        pb_game_poll(game);
        count = signal_all(game, descendants, count, 0);
    }
    signal_all(game, descendants, count, SIGKILL);
    pb_game_wait(game);
}

int pb_game_exit_status(const pb_game *game) {
    if (!WIFSIGNALED(game->status)) {
        return WEXITSTATUS(game->status);
    }
    int number = WTERMSIG(game->status);
    prctl(PR_SET_DUMPABLE, 0); /* our core would replace the game's */
    signal(number, SIG_DFL);
    raise(number);
    return 128 + number;
}
