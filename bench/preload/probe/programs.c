/* Logs each program that a process starts. One that was started but never logs is one that
 * preloading did not reach. The C library's exec functions call each other directly, so each needs
 * a hook. */
#include "hooking/hook.h"
#include "log.h"

#include <alloca.h>
#include <spawn.h>
#include <stdarg.h>

typedef char *const *word_list;

/* The forms without an environment ignore the third argument, so one signature forwards all four.
 */
static int execute(int (*real)(const char *, word_list, word_list), const char *path,
                   word_list argv, word_list environment) {
    pb_log_event(PB_PROBE_EXECUTING, getpid(), path);
    const int result = real(path, argv, environment);
    pb_log_event(PB_PROBE_EXEC_FAILED, getpid(), "");
    return result;
}

#define HOOK_EXEC(name)                                                                            \
    PB_HOOK(name, execute, NULL, int, (const char *path, word_list argv, word_list environment),   \
            (path, argv, environment))

HOOK_EXEC(execv)
HOOK_EXEC(execve)
HOOK_EXEC(execvp)
HOOK_EXEC(execvpe)

/* A list of arguments cannot be passed on, so it becomes an array for a call that is hooked above.
 */
static int execute_list(int (*exec)(const char *, word_list, word_list), bool has_environment,
                        const char *path, const char *first, va_list rest) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *word = first; word != NULL; word = va_arg(counted, const char *)) {
        count++;
    }
    va_end(counted);
    char **argv = alloca(count * sizeof *argv);
    argv[0] = (char *)first;
    for (size_t i = 1; i < count; i++) {
        argv[i] = va_arg(rest, char *);
    }
    return exec(path, argv, has_environment ? va_arg(rest, char **) : environ);
}

#define HOOK_EXEC_LIST(name, exec, has_environment)                                                \
    static int on_##name(const char *path, const char *first, ...) {                               \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        const int result = execute_list(exec, has_environment, path, first, rest);                 \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }                                                                                              \
    PB_HOOK_INSTEAD(name, on_##name)

HOOK_EXEC_LIST(execl, execve, false)
HOOK_EXEC_LIST(execle, execve, true)
HOOK_EXEC_LIST(execlp, execvpe, false)

#define SPAWN_PARAMETERS                                                                           \
    pid_t *id, const char *path, const posix_spawn_file_actions_t *actions,                        \
        const posix_spawnattr_t *attributes, word_list argv, word_list environment

static int spawn(int (*real)(SPAWN_PARAMETERS), SPAWN_PARAMETERS) {
    pid_t unasked = 0;
    pid_t *child = id != NULL ? id : &unasked;
    const int error = real(child, path, actions, attributes, argv, environment);
    if (error == 0) {
        pb_log_event(PB_PROBE_SPAWNED, *child, path);
    }
    return error;
}

#define HOOK_SPAWN(name)                                                                           \
    PB_HOOK(name, spawn, NULL, int, (SPAWN_PARAMETERS),                                            \
            (id, path, actions, attributes, argv, environment))

HOOK_SPAWN(posix_spawn)
HOOK_SPAWN(posix_spawnp)
