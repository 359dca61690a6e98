/* Preloaded ahead of the allocator, in the untimed runs of `allocators` and `race`. Each process
 * logs who supplies its malloc, and each program that it starts. A program that was started but
 * never logs is one that preloading did not reach. */
#include "game/probe_log.h"
#include "hooking/hook.h"

#include <alloca.h>
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>

typedef int exec_call(const char *, char *const[], char *const[]);
typedef int spawn_call(pid_t *, const char *, const posix_spawn_file_actions_t *,
                       const posix_spawnattr_t *, char *const[], char *const[]);

static char log_path[PATH_MAX];
static exec_call *real_execve;
static exec_call *real_execvpe;
static spawn_call *real_spawn;
static spawn_call *real_spawnp;

/* Opens the log each time, since programs close descriptors that they do not know. */
static void append(pb_probe_record *record) {
    const int saved_errno = errno;
    const int status = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (status >= 0) {
        pb_memory_sample_read(status, &record->memory);
        close(status);
    }
    const int log = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (log >= 0) {
        /* A lost record leaves its process unproven, which poolbench reports. */
        (void)!write(log, record, sizeof *record);
        close(log);
    }
    errno = saved_errno;
}

/* Also runs between vfork and exec, so it touches nothing but its stack. */
static void log_event(pb_probe_event event, pid_t id, const char *program) {
    pb_probe_record record = {.event = event, .id = id, .parent = getppid()};
    if (program[0] != '/' && strchr(program, '/') != NULL &&
        getcwd(record.program, sizeof record.program - 1) != NULL) {
        record.program[strlen(record.program)] = '/';
    }
    strncat(record.program, program, sizeof record.program - 1 - strlen(record.program));
    append(&record);
}

/* The loader takes the first definition. Its address says nothing, since hooks move it. */
static int find_provider(struct dl_phdr_info *loaded, size_t size, void *provider) {
    (void)size;
    const pb_image image = pb_image_of(loaded);
    if (pb_image_function(&image, "malloc", NULL) == NULL) {
        return 0;
    }
    if (realpath(*loaded->dlpi_name ? loaded->dlpi_name : "/proc/self/exe", provider) == NULL) {
        *(char *)provider = '\0';
    }
    return 1;
}

static bool in_environment(const char *setting) {
    for (char **variable = environ; *variable != NULL; variable++) {
        if (strcmp(*variable, setting) == 0) {
            return true;
        }
    }
    return false;
}

static bool settings_arrived(void) {
    for (char **variable = environ; *variable != NULL; variable++) {
        const char *value = strchr(*variable, '=');
        if (strncmp(*variable, PB_PROBE_SETTING_VARIABLE, strlen(PB_PROBE_SETTING_VARIABLE)) == 0 &&
            value != NULL && !in_environment(value + 1)) {
            return false;
        }
    }
    return true;
}

static void on_fork(void) {
    log_event(PB_PROBE_FORKED, getpid(), "");
}

/* Another library's constructor may start a program before ours has run. */
static void find_real_calls(void) {
    if (real_spawnp == NULL) {
        *(void **)&real_execve = dlsym(RTLD_NEXT, "execve");
        *(void **)&real_execvpe = dlsym(RTLD_NEXT, "execvpe");
        *(void **)&real_spawn = dlsym(RTLD_NEXT, "posix_spawn");
        *(void **)&real_spawnp = dlsym(RTLD_NEXT, "posix_spawnp");
    }
}

__attribute__((constructor)) static void on_start(void) {
    find_real_calls();
    const char *path = getenv(PB_PROBE_LOG_VARIABLE);
    snprintf(log_path, sizeof log_path, "%s", path != NULL ? path : "");
    pb_probe_record record = {
        .event = PB_PROBE_STARTED, .id = getpid(), .settings_arrived = settings_arrived()};
    if (realpath("/proc/self/exe", record.program) == NULL) {
        record.program[0] = '\0';
    }
    dl_iterate_phdr(find_provider, record.provider);
    append(&record);
    pthread_atfork(NULL, NULL, on_fork);
}

__attribute__((destructor)) static void on_end(void) {
    log_event(PB_PROBE_ENDING, getpid(), "");
}

static int logged_exec(bool search, const char *path, char *const argv[], char *const envp[]) {
    find_real_calls();
    log_event(PB_PROBE_EXECUTING, getpid(), path);
    const int result = (search ? real_execvpe : real_execve)(path, argv, envp);
    log_event(PB_PROBE_EXEC_FAILED, getpid(), "");
    return result;
}

/* The C library's exec functions call each other directly, so each needs its own wrapper. */
PB_EXPORT int execve(const char *path, char *const argv[], char *const envp[]) {
    return logged_exec(false, path, argv, envp);
}

PB_EXPORT int execv(const char *path, char *const argv[]) {
    return logged_exec(false, path, argv, environ);
}

PB_EXPORT int execvpe(const char *file, char *const argv[], char *const envp[]) {
    return logged_exec(true, file, argv, envp);
}

PB_EXPORT int execvp(const char *file, char *const argv[]) {
    return logged_exec(true, file, argv, environ);
}

static int exec_list(bool search, bool has_environment, const char *path, const char *first,
                     va_list rest) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *word = first; word != NULL; word = va_arg(counted, const char *)) {
        count++;
    }
    va_end(counted);
    char **argv = alloca(count * sizeof *argv);
    for (size_t i = 0; i < count; i++) {
        argv[i] = i == 0 ? (char *)first : va_arg(rest, char *);
    }
    return logged_exec(search, path, argv, has_environment ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(name, path, search, has_environment)                                             \
    PB_EXPORT int name(const char *(path), const char *arg, ...) {                                 \
        va_list rest;                                                                              \
        va_start(rest, arg);                                                                       \
        const int result = exec_list(search, has_environment, path, arg, rest);                    \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
EXEC_LIST(execl, path, false, false)
EXEC_LIST(execle, path, false, true)
EXEC_LIST(execlp, file, true, false)

#define SPAWN(name, path, real)                                                                    \
    PB_EXPORT int name(pid_t *pid, const char *(path),                                             \
                       const posix_spawn_file_actions_t *file_actions,                             \
                       const posix_spawnattr_t *attrp, char *const argv[], char *const envp[]) {   \
        find_real_calls();                                                                         \
        pid_t child = 0;                                                                           \
        pid = pid != NULL ? pid : &child;                                                          \
        const int error = real(pid, path, file_actions, attrp, argv, envp);                        \
        if (error == 0) {                                                                          \
            log_event(PB_PROBE_SPAWNED, *pid, path);                                               \
        }                                                                                          \
        return error;                                                                              \
    }
SPAWN(posix_spawn, path, real_spawn)
SPAWN(posix_spawnp, file, real_spawnp)
