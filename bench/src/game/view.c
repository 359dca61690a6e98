#include "game/view.h"

#include "game/view_plan.h"
#include "system/preload.h"
#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <net/if.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The store is the root of the namespace that we hold:
 *
 *   /real       the user's root           /base/N      what the plan made for mount N
 *   /shared     becomes PB_VIEW_SHARED    /lower/N     a link to its real folder
 *   /view       a copy's root             /state/S-N   what a first run wrote there
 *   /copy       what one copy writes
 *
 * We make the mounts ourselves. bubblewrap cannot cover a folder that has a mount inside it, or
 * write below another user's folder. It would also stand between the keeper and the game, and turn
 * a crash into an exit status.
 */
struct pb_view {
    int users; /* the user namespace, or -1 where we may mount without one */
    int mounts;
    int store;
    char shared[48];
    bool shares_network;
    char *folder; /* the working one */
    pb_view_plan plan;
};

/* What a helping child tells us. */
typedef struct child_report {
    bool done;
    bool has_users;
    sc_error error;
} child_report;

static bool failed_to(sc_error *error, const char *step) {
    return sc_fail(error, "cannot %s: %s", step, strerror(errno));
}

static bool write_setting(const char *path, const char *text) {
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const bool written = write(file, text, strlen(text)) >= 0;
    close(file);
    return written;
}

/* The game keeps its own user and group, since some refuse to run as root. */
static bool make_user_namespace(void) {
    char user[48];
    char group[48];
    snprintf(user, sizeof user, "%u %u 1", geteuid(), geteuid());
    snprintf(group, sizeof group, "%u %u 1", getegid(), getegid());
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
           write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", user) && write_setting("/proc/self/gid_map", group);
}

static bool make_store(child_report *report) {
    static const char *const folders[] = {"real", "shared", "view", "copy",
                                          "base", "lower",  "state"};
    report->has_users = unshare(CLONE_NEWNS) != 0;
    if (report->has_users && !make_user_namespace()) {
        return failed_to(&report->error, "make a user namespace");
    }
    if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0) {
        return failed_to(&report->error, "keep mounts private");
    }
    /* Any folder would do: changing the root uncovers it again. */
    if (mount("poolbench", "/proc", "tmpfs", 0, "mode=755") != 0 || chdir("/proc") != 0) {
        return failed_to(&report->error, "mount a file system in memory");
    }
    for (size_t i = 0; i < SC_COUNT(folders); i++) {
        mkdir(folders[i], S_IRWXU);
    }
    chmod("shared", ACCESSPERMS); /* a launcher may change the game's user */
    if (syscall(SYS_pivot_root, ".", "real") != 0) {
        return failed_to(&report->error, "change the root");
    }
    return true;
}

/* Runs `work` in a child, which stays until the descriptor that this gives is closed. */
static int start_child(void (*work)(const pb_view *view, child_report *report), const pb_view *view,
                       pid_t *child, child_report *report) {
    *report = (child_report){0};
    *child = -1;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        failed_to(&report->error, "make a socket");
        return -1;
    }
    *child = fork();
    if (*child == 0) {
        close(ends[0]);
        work(view, report);
        send(ends[1], report, sizeof *report, MSG_NOSIGNAL);
        _exit(read(ends[1], report, 1) != 0);
    }
    close(ends[1]);
    if (TEMP_FAILURE_RETRY(read(ends[0], report, sizeof *report)) <= 0) {
        sc_fail(&report->error, "the process that makes it did not start, or was killed");
    }
    return ends[0];
}

static void end_child(int line, pid_t child) {
    if (line >= 0) {
        close(line);
    }
    if (child > 0) {
        pb_process_wait(child);
    }
}

static void be_store(const pb_view *view, child_report *report) {
    (void)view;
    report->done = make_store(report);
}

static void be_trial(const pb_view *view, child_report *report) {
    report->done = pb_view_enter((pb_view_use){.view = view}, &report->error);
}

static int open_of(pid_t process, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)process, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool hold_store(pb_view *view, sc_error *error) {
    pid_t child;
    child_report report;
    const int line = start_child(be_store, view, &child, &report);
    if (report.done) {
        view->users = report.has_users ? open_of(child, "ns/user") : -1;
        view->mounts = open_of(child, "ns/mnt");
        view->store = open_of(child, "root");
        if (view->mounts < 0 || view->store < 0) {
            report.done = failed_to(&report.error, "hold a namespace");
        }
    }
    end_child(line, child);
    *error = report.error;
    return report.done;
}

static bool try_entering(const pb_view *view, sc_error *error) {
    pid_t child;
    child_report report;
    const int line = start_child(be_trial, view, &child, &report);
    end_child(line, child);
    *error = report.error;
    return report.done;
}

static void make_plan(pb_view *view, const char *const *command) {
    char *bases = sc_format("/proc/self/fd/%d/base", view->store);
    view->plan = pb_view_plan_make(bases, view->users < 0, command);
    free(bases);
    mkdirat(view->store, "base/0" PB_VIEW_SHARED, 0);
    /* An overlay's options give commas and colons a meaning, so they name links. */
    for (size_t i = 0; i < view->plan.count; i++) {
        char *real = sc_format("/real%s", view->plan.mounts[i].path);
        char *link = sc_format("lower/%zu", i);
        (void)!symlinkat(real, view->store, link);
        free(link);
        free(real);
    }
}

pb_view *pb_view_open(const char *const *command, bool shares_network, sc_error *error) {
    pb_view *view = sc_alloc(1, sizeof *view);
    *view = (pb_view){.users = -1, .mounts = -1, .store = -1, .shares_network = shares_network};
    view->folder = getcwd(NULL, 0);
    bool usable = view->folder != NULL || failed_to(error, "find the working folder");
    if (usable) {
        usable = hold_store(view, error);
    }
    if (usable) {
        snprintf(view->shared, sizeof view->shared, "/proc/self/fd/%d/shared", view->store);
        make_plan(view, command);
        usable = try_entering(view, error);
    }
    if (!usable) {
        pb_view_close(view);
        return NULL;
    }
    return view;
}

void pb_view_close(pb_view *view) {
    if (view == NULL) {
        return;
    }
    const int descriptors[] = {view->store, view->mounts, view->users};
    for (size_t i = 0; i < SC_COUNT(descriptors); i++) {
        if (descriptors[i] >= 0) {
            close(descriptors[i]);
        }
    }
    pb_view_plan_free(&view->plan);
    free(view->folder);
    free(view);
}

const char *pb_view_shared(const pb_view *view) {
    return view->shared;
}

char *pb_view_preload_path(const pb_view *view, const char *path) {
    struct stat file;
    if (pb_preload_takes(path) || stat(path, &file) != 0) {
        return sc_copy_text(path);
    }
    char *spelling =
        sc_format(PB_VIEW_SHARED "/%jx-%jx.so", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
    char *link = sc_format("%s%s", view->shared, strrchr(spelling, '/'));
    (void)!symlink(path, link); /* it may be there already */
    free(link);
    return spelling;
}

static bool mount_overlay(pb_view_use use, size_t index, const char *target) {
    const pb_mount *planned = &use.view->plan.mounts[index];
    char state[64];
    char own[64];
    char work[80];
    snprintf(state, sizeof state, "/state/%u-%zu", use.state, index);
    snprintf(own, sizeof own, "/copy/%zu", index);
    const char *upper = use.writes_state ? state : own;
    snprintf(work, sizeof work, "%s-work", upper);
    mkdir(state, S_IRWXU);
    mkdir(upper, S_IRWXU);
    mkdir(work, S_IRWXU);
    pb_make_like(upper, &planned->like);

    sc_string options = {0};
    sc_append(&options, "userxattr,index=off,upperdir=%s,workdir=%s,lowerdir=", upper, work);
    if (!use.writes_state) {
        sc_append(&options, "%s:", state);
    }
    sc_append(&options, "/base/%zu", index);
    if (planned->kind == PB_MOUNT_COVERED) {
        sc_append(&options, ":/lower/%zu", index);
    }
    const bool mounted = mount("poolbench", target, "overlay", 0, options.text) == 0;
    sc_string_free(&options);
    return mounted;
}

/* What cannot be bound, as when it has just been removed, stays empty. */
static bool mount_read_only(const char *real, const char *target) {
    if (mount(real, target, NULL, MS_BIND, NULL) != 0) {
        return true;
    }
    struct statvfs system = {0};
    statvfs(target, &system);
    /* These have the values of their MS_ namesakes, and an ordinary user may not clear them. */
    const unsigned long kept = system.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC);
    return mount(NULL, target, NULL, MS_REMOUNT | MS_BIND | MS_RDONLY | kept, NULL) == 0;
}

static bool mount_planned(pb_view_use use, size_t index, sc_error *error) {
    const pb_mount *planned = &use.view->plan.mounts[index];
    char *real = sc_format("/real%s", planned->path);
    char *target = sc_format("/view%s", planned->path);
    bool mounted = false;
    switch (planned->kind) {
    case PB_MOUNT_COVERED:
        /* Some file systems, such as FAT, take no overlay. */
        mounted = mount_overlay(use, index, target) || mount_read_only(real, target);
        break;
    case PB_MOUNT_REBUILT:
        mounted = mount_overlay(use, index, target);
        break;
    case PB_MOUNT_READ_ONLY:
        mounted = mount_read_only(real, target);
        break;
    case PB_MOUNT_PASSED:
        mounted = mount(real, target, NULL, MS_BIND | MS_REC, NULL) == 0 || errno == ENOENT;
        break;
    }
    if (!mounted) {
        sc_fail(error, "cannot mount a view of %s: %s", planned->path, strerror(errno));
    }
    free(target);
    free(real);
    return mounted;
}

/* An overlay answers for the file system of its top layer, which all of a copy's overlays share. */
double pb_view_written_bytes(void) {
    struct statvfs system = {0};
    statvfs("/", &system);
    return (double)(system.f_blocks - system.f_bfree) * (double)system.f_frsize;
}

static bool make_network(void) {
    if (unshare(CLONE_NEWNET) != 0) {
        return false;
    }
    const int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (control < 0) {
        return false;
    }
    struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    const bool is_up = ioctl(control, SIOCSIFFLAGS, &loopback) == 0;
    close(control);
    return is_up;
}

static bool enter_store(const pb_view *view) {
    if (unshare(CLONE_FS) != 0) {
        return false;
    }
    if (view->users >= 0 && setns(view->users, CLONE_NEWUSER) != 0) {
        return false;
    }
    if (setns(view->mounts, CLONE_NEWNS) != 0 || unshare(CLONE_NEWNS) != 0) {
        return false;
    }
    return mount("poolbench", "/copy", "tmpfs", 0, NULL) == 0;
}

/* Not chroot, under which a game's own sandbox could make no namespace. */
static bool change_root(void) {
    if (mount("/shared", "/view" PB_VIEW_SHARED, NULL, MS_BIND, NULL) != 0) {
        return false;
    }
    if (chdir("/view") != 0 || syscall(SYS_pivot_root, ".", ".") != 0) {
        return false;
    }
    return umount2(".", MNT_DETACH) == 0;
}

bool pb_view_enter(pb_view_use use, sc_error *error) {
    const pb_view *view = use.view;
    if (!enter_store(view)) {
        return failed_to(error, "enter a namespace");
    }
    if (!view->shares_network && !make_network()) {
        return failed_to(error, "make a network");
    }
    for (size_t i = 0; i < view->plan.count; i++) {
        if (!mount_planned(use, i, error)) {
            return false;
        }
    }
    if (!change_root()) {
        return failed_to(error, "change the root");
    }
    if (chdir(view->folder) != 0) {
        return failed_to(error, "enter the working folder");
    }
    return true;
}
