#include "game/family.h"

#include "game/crash.h"
#include "system/clock.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_US = 200,
    /* Between two searches for processes. Launchers start theirs early, so it begins short. */
    LEAST_SEARCH_NS = 5000000,
    MOST_SEARCH_NS = 200000000
};

/* A process that has worked for less may be a launcher or a helper. */
static const double least_game_seconds = 0.02;

/* The keeper writes it. The endings are read once the keeper is gone. */
typedef struct pb_family_news {
    _Atomic pid_t command; /* -1 if it could not be started */
    _Atomic bool command_ended;
    _Atomic bool all_ended;
    _Atomic int endings;
    int64_t started_ns;
    bool failed;         /* the status is final */
    double game_seconds; /* of processor time, of the process whose status it is */
    pb_ending natural;   /* of the processes that ended by themselves */
    pb_ending whole;     /* with those that were killed */
} pb_family_news;

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static void add_up(const pb_family_news *news, pb_ending *ending) {
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    ending->wall_seconds = (double)(pb_now_ns() - news->started_ns) * 1e-9;
    ending->user_seconds = seconds_of(used.ru_utime);
    ending->system_seconds = seconds_of(used.ru_stime);
    ending->page_faults = (double)(used.ru_minflt + used.ru_majflt);
}

/* While none has worked enough to be the game, any failure may be that of a game at its start. */
static bool is_likelier_game(const pb_family_news *news, int status, double seconds) {
    if (seconds < least_game_seconds && news->game_seconds < least_game_seconds) {
        return status != 0;
    }
    return seconds > news->game_seconds;
}

/* `used` includes the children that it waited for. */
static void take_ending(pb_family_news *news, pid_t child, int status, const struct rusage *used) {
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const bool is_command = child == news->command && !news->command_ended;
    const bool dismissed = number == SIGTERM || number == SIGHUP || number == SIGPIPE;
    const bool decides = pb_is_crash(status) || (is_command && status != 0);
    const double seconds = seconds_of(used->ru_utime) + seconds_of(used->ru_stime);
    if (!news->failed && (decides || (!dismissed && is_likelier_game(news, status, seconds)))) {
        news->natural.status = status;
        news->game_seconds = seconds;
        news->failed = decides;
    }
    news->natural.outlived_command |= news->command_ended && !dismissed;
    add_up(news, &news->natural);
    news->command_ended = news->command_ended || is_command;
    news->endings++;
}

static void kill_all(void) {
    pb_descendants left = {0};
    pid_t child;
    while ((child = waitpid(-1, NULL, WNOHANG)) >= 0) {
        if (child == 0) {
            pb_descendants_find(getpid(), &left);
            for (size_t i = 0; i < left.count; i++) {
                pb_descendant_signal(&left.items[i], SIGKILL);
            }
            usleep(POLL_US);
        }
    }
    free(left.items);
}

/* Launchers signal their whole group, so only the owner's signal, or its death, counts. */
static void follow(pb_family_news *news, pid_t owner) {
    sigset_t all;
    sigfillset(&all);
    siginfo_t cause = {0};
    while (getppid() == owner && cause.si_pid != owner) {
        int status;
        pid_t child;
        struct rusage used;
        while ((child = wait4(-1, &status, WNOHANG, &used)) > 0) {
            take_ending(news, child, status, &used);
        }
        if (child < 0) {
            return;
        }
        sigwaitinfo(&all, &cause);
    }
}

static void enter_or_end(pb_view_use view, const char *program) {
    sc_error error;
    if (view.view != NULL && !pb_view_enter(view, &error)) {
        pb_error("cannot start %s in a throw-away view of the files: %s", program, error.message);
        _exit(1);
    }
}

static _Noreturn void keep(const pb_process_desc *desc, pb_view_use view, pb_family_news *news,
                           pid_t owner) {
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    enter_or_end(view, desc->argv[0]);
    prctl(PR_SET_NAME, "game keeper"); /* not to be killed by poolbench's name */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    pb_process_desc command = *desc;
    command.blocked = &usual;
    news->started_ns = pb_now_ns();
    news->command = pb_process_start(&command);
    follow(news, owner);
    kill_all();
    news->natural.written_bytes = view.view != NULL ? pb_view_written_bytes() : 0;
    news->whole = news->natural;
    add_up(news, &news->whole);
    news->all_ended = true;
    _exit(0);
}

static bool keeper_lives(const pb_family *family) {
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)family->keeper, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           ended.si_pid == 0;
}

bool pb_family_start(pb_family *family, const pb_process_desc *desc, pb_view_use view) {
    pb_family_news *news =
        mmap(NULL, sizeof *news, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (news == MAP_FAILED) {
        sc_out_of_memory();
    }
    const pid_t owner = getpid();
    *family = (pb_family){.news = news, .found_endings = -1, .keeper = fork()};
    if (family->keeper == 0) {
        keep(desc, view, news, owner);
    }
    if (family->keeper < 0) {
        pb_error("cannot start %s: %s", desc->argv[0], strerror(errno));
        munmap(news, sizeof *news);
        return false;
    }
    while (news->command == 0 && keeper_lives(family)) {
        usleep(POLL_US);
    }
    family->command = news->command;
    family->started_ns = pb_now_ns();
    if (family->command <= 0) {
        pb_family_end(family, false);
        return false;
    }
    return true;
}

int64_t pb_family_running_ns(const pb_family *family) {
    return (family->paused_ns != 0 ? family->paused_ns : pb_now_ns()) - family->started_ns;
}

const pb_descendants *pb_family_processes(pb_family *family) {
    const int64_t now_ns = pb_family_running_ns(family);
    const int64_t age_ns = now_ns - family->found_ns;
    const int endings = family->news->endings;
    if (endings != family->found_endings || age_ns > MOST_SEARCH_NS ||
        age_ns > LEAST_SEARCH_NS + family->found_ns / 2) {
        family->found_endings = endings;
        family->found_ns = now_ns;
        pb_descendants_find(family->keeper, &family->processes);
    }
    return &family->processes;
}

void pb_family_expect_change(pb_family *family) {
    family->found_endings = -1;
}

bool pb_family_command_ended(const pb_family *family) {
    return family->news->command_ended || !keeper_lives(family);
}

static bool is_helper(const pb_descendant *process, const pb_helpers *helpers) {
    for (size_t i = 0; i < helpers->count; i++) {
        if (strcmp(helpers->items[i].name, process->name) == 0) {
            return true;
        }
    }
    return false;
}

bool pb_are_helpers(const pb_descendants *processes, size_t first, const pb_helpers *helpers) {
    for (size_t i = first; i < processes->count; i++) {
        if (!is_helper(&processes->items[i], helpers)) {
            return false;
        }
    }
    return true;
}

bool pb_family_over(pb_family *family, const pb_helpers *helpers) {
    /* The keeper outlives them by the time that taking a view down takes. */
    if (family->news->all_ended || !keeper_lives(family)) {
        return true;
    }
    if (helpers->count == 0 || !family->news->command_ended) {
        return false;
    }
    return pb_are_helpers(pb_family_processes(family), 0, helpers);
}

void pb_family_take_for_helpers(pb_family *family, pb_helpers *helpers) {
    const pb_descendants *processes = pb_family_processes(family);
    for (size_t i = 0; i < processes->count; i++) {
        if (!is_helper(&processes->items[i], helpers)) {
            SC_APPEND(helpers->items, helpers->count) = processes->items[i];
        }
    }
}

/* Parents stop first and go on last, since one that sees its child stopped may stop itself. */
void pb_family_pause(pb_family *family) {
    const pb_descendants *processes = pb_family_processes(family);
    for (size_t i = 0; i < processes->count; i++) {
        pb_descendant_signal(&processes->items[i], SIGSTOP);
    }
    family->paused_ns = pb_now_ns();
}

void pb_family_resume(pb_family *family) {
    for (size_t i = family->processes.count; i-- > 0;) {
        pb_descendant_signal(&family->processes.items[i], SIGCONT);
    }
    if (family->paused_ns != 0) {
        family->started_ns += pb_now_ns() - family->paused_ns;
        family->paused_ns = 0;
    }
}

pb_ending pb_family_end(pb_family *family, bool cut_short) {
    kill(family->keeper, SIGTERM);
    const int keeper_status = pb_process_wait(family->keeper);
    pb_ending ending = cut_short ? family->news->whole : family->news->natural;
    if (!family->news->all_ended) {
        ending.status = keeper_status;
    }
    munmap(family->news, sizeof *family->news);
    free(family->processes.items);
    *family = (pb_family){0};
    return ending;
}
