/* Tells the collector how processes end. Only a parent learns of a crash, and a launcher need not
 * pass it on, so what its waits return is told too. */
#include "facts.h"
#include "hooking/hook.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Hands the status on, where the caller asked for it. */
static pid_t tell(pid_t child, int status, int *wanted) {
    if (child > 0) {
        pb_send_fact(SC_SLOT_ENDED, (uint64_t)child, (uint16_t)status);
    }
    if (child > 0 && wanted != NULL) {
        *wanted = status;
    }
    return child;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOK_WAIT(name, parameters, arguments, passed)                                             \
    static pid_t on_##name(pid_t(*real) parameters, PB_HOOK_LIST parameters) {                     \
        int status = 0;                                                                            \
        const pid_t child = real passed;                                                           \
        return tell(child, status, wanted);                                                        \
    }                                                                                              \
    PB_HOOK(name, on_##name, is_libc, pid_t, parameters, arguments)
// NOLINTEND(bugprone-macro-parentheses)

/* Any library might have a `wait`. */
static bool is_libc(const pb_image *definer) {
    return pb_image_function(definer, "gnu_get_libc_version", NULL) != NULL;
}

HOOK_WAIT(wait, (int *wanted), (wanted), (&status))
HOOK_WAIT(waitpid, (pid_t pid, int *wanted, int flags), (pid, wanted, flags), (pid, &status, flags))
HOOK_WAIT(wait3, (int *wanted, int flags, struct rusage *used), (wanted, flags, used),
          (&status, flags, used))
HOOK_WAIT(wait4, (pid_t pid, int *wanted, int flags, struct rusage *used),
          (pid, wanted, flags, used), (pid, &status, flags, used))

static void at_exit(int status, void *unused) {
    (void)unused;
    pb_hook_new_modules();
    pb_send_fact(SC_SLOT_ENDED, (uint64_t)getpid(), W_EXITCODE((uint8_t)status, 0U));
}

/* The first handler to be added is the last to run. */
__attribute__((constructor)) static void watch_exit(void) {
    on_exit(at_exit, NULL);
}
