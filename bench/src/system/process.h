/* Child processes, started without a shell. */
#ifndef BENCH_SYSTEM_PROCESS_H
#define BENCH_SYSTEM_PROCESS_H

#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* The child sees our descriptor `ours` as `theirs`. */
typedef struct pb_redirect {
    int ours;
    int theirs;
} pb_redirect;

enum {
    PB_MAX_REDIRECTS = 8
};

typedef struct pb_process_desc {
    const char *const *argv;        /* ends in NULL; argv[0] is looked up in PATH */
    const char *const *environment; /* NAME=VALUE sets, NAME alone removes; ends in NULL */
    pb_redirect redirects[PB_MAX_REDIRECTS];
    size_t redirect_count;
    const cpu_set_t *cores;  /* NULL for any */
    const sigset_t *blocked; /* NULL for the signals that we block */
    bool outlives_us;        /* otherwise the kernel kills it when we end, however we end */
} pb_process_desc;

/* Gives the child's id, or -1 after reporting why it could not be started. */
pid_t pb_process_start(const pb_process_desc *desc);

/* Gives the status as waitpid does. */
int pb_process_wait(pid_t child);

/* Runs the child to its end. Gives what it wrote to `descriptor`, for the caller to free, or NULL
 * after reporting why it could not be started. */
char *pb_process_capture(const pb_process_desc *desc, int descriptor, int *status);

/* "exited with status 3" or "was killed by signal 11 (Segmentation fault)". The caller frees it. */
char *pb_process_describe(int status);

/* The last `count` cores that we may run on; fewer if there are not that many. */
cpu_set_t pb_process_cores(int count);

#endif
