/* Which endings of a process are crashes. The probe shares it. */
#ifndef BENCH_GAME_CRASH_H
#define BENCH_GAME_CRASH_H

#include <signal.h>
#include <stdbool.h>
#include <sys/wait.h>

/* `status` is as waitpid gives it. */
static inline bool pb_is_crash(int status) {
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGILL ||
           number == SIGFPE;
}

#endif
