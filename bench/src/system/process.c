#include "system/process.h"

#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SPARE_DESCRIPTOR = 64 /* above every redirect's target */
};

/* Goes through spare numbers, since one redirect's target may be another's source. */
static bool redirect(const pb_process_desc *desc) {
    int spares[PB_MAX_REDIRECTS];
    size_t count = desc->redirect_count;
    for (size_t i = 0; i < count; i++) {
        spares[i] = fcntl(desc->redirects[i].ours, F_DUPFD_CLOEXEC, SPARE_DESCRIPTOR);
    }
    for (size_t i = 0; i < count; i++) {
        if (dup2(spares[i], desc->redirects[i].theirs) < 0) {
            return false;
        }
    }
    return true;
}

/* Returns only on failure, with errno set. */
static void become(const pb_process_desc *desc, pid_t parent) {
    if (!desc->outlives_us && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) {
        return;
    }
    if (desc->cores && sched_setaffinity(0, sizeof *desc->cores, desc->cores) != 0) {
        return;
    }
    for (const char *const *change = desc->environment; change && *change; change++) {
        if ((strchr(*change, '=') ? putenv((char *)*change) : unsetenv(*change)) != 0) {
            return;
        }
    }
    sigprocmask(SIG_SETMASK, desc->blocked, NULL);
    if (redirect(desc)) {
        execvp(desc->argv[0], (char *const *)desc->argv);
    }
}

pid_t pb_process_start(const pb_process_desc *desc) {
    int failure[2]; /* closes silently on a successful exec */
    if (pipe2(failure, O_CLOEXEC) != 0) {
        pb_error("cannot start %s: %s", desc->argv[0], strerror(errno));
        return -1;
    }
    pid_t parent = getpid();
    pid_t child = fork();
    int cause = child < 0 ? errno : 0;
    if (child == 0) {
        int report = fcntl(failure[1], F_DUPFD_CLOEXEC, SPARE_DESCRIPTOR);
        become(desc, parent);
        cause = errno;
        _exit(write(report, &cause, sizeof cause) < 0 ? 126 : 127);
    }
    close(failure[1]);
    if (child > 0 && TEMP_FAILURE_RETRY(read(failure[0], &cause, sizeof cause)) > 0) {
        pb_process_wait(child);
        child = -1;
    }
    close(failure[0]);
    if (child < 0) {
        pb_error("cannot start %s: %s", desc->argv[0], strerror(cause));
    }
    return child;
}

int pb_process_wait(pid_t child) {
    int status = 0;
    return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child ? status : W_EXITCODE(255, 0);
}

static char *read_all(int descriptor) {
    sc_string text = {0};
    char block[4096];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0;) {
        fwrite(block, 1, (size_t)got, sc_string_stream(&text));
    }
    return sc_string_finish(&text);
}

char *pb_process_capture(const pb_process_desc *desc, int descriptor, int *status) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        pb_error("cannot start %s: %s", desc->argv[0], strerror(errno));
        return NULL;
    }
    pb_process_desc piped = *desc;
    piped.redirects[piped.redirect_count++] = (pb_redirect){ends[1], descriptor};
    pid_t child = pb_process_start(&piped);
    close(ends[1]);
    char *text = NULL;
    if (child > 0) {
        text = read_all(ends[0]);
        *status = pb_process_wait(child);
    }
    close(ends[0]);
    return text;
}

char *pb_process_describe(int status) {
    if (WIFSIGNALED(status)) {
        return sc_format("was killed by signal %d (%s)", WTERMSIG(status),
                         strsignal(WTERMSIG(status)));
    }
    return sc_format("exited with status %d", WEXITSTATUS(status));
}

cpu_set_t pb_process_cores(int count) {
    cpu_set_t allowed;
    cpu_set_t chosen;
    CPU_ZERO(&allowed);
    CPU_ZERO(&chosen);
    sched_getaffinity(0, sizeof allowed, &allowed);
    /* From the top, because core 0 takes most interrupts. */
    for (size_t core = CPU_SETSIZE; core-- > 0 && CPU_COUNT(&chosen) < count;) {
        if (CPU_ISSET(core, &allowed)) {
            CPU_SET(core, &chosen);
        }
    }
    return chosen;
}
