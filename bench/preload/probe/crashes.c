/* Sees a child's crash as its parent does, since a launcher may not pass that on. */
#include "game/crash.h"
#include "game/scoreboard.h"
#include "hooking/hook.h"

#include <sys/resource.h>

static pb_scoreboard *board;

static pid_t note_ending(pid_t child, const int *status) {
    if (child > 0 && status != NULL && board != NULL && pb_is_crash(*status)) {
        board->crash_status = *status;
    }
    return child;
}

static pid_t on_wait(pid_t (*real)(int *), int *status) {
    return note_ending(real(status), status);
}

static pid_t on_waitpid(pid_t (*real)(pid_t, int *, int), pid_t id, int *status, int options) {
    return note_ending(real(id, status, options), status);
}

static pid_t on_wait3(pid_t (*real)(int *, int, struct rusage *), int *status, int options,
                      struct rusage *used) {
    return note_ending(real(status, options, used), status);
}

static pid_t on_wait4(pid_t (*real)(pid_t, int *, int, struct rusage *), pid_t id, int *status,
                      int options, struct rusage *used) {
    return note_ending(real(id, status, options, used), status);
}

PB_HOOK(wait, on_wait, NULL, pid_t, (int *status), (status))
PB_HOOK(waitpid, on_waitpid, NULL, pid_t, (pid_t id, int *status, int options),
        (id, status, options))
PB_HOOK(wait3, on_wait3, NULL, pid_t, (int *status, int options, struct rusage *used),
        (status, options, used))
PB_HOOK(wait4, on_wait4, NULL, pid_t, (pid_t id, int *status, int options, struct rusage *used),
        (id, status, options, used))

__attribute__((constructor)) static void start_watching(void) {
    board = pb_scoreboard_find();
}
