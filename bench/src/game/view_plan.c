#include "game/view_plan.h"

#include "game/desktop.h"

#include <scenarios/base.h>

#include <dirent.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    /* Copied files are held in memory. */
    MOST_FILE_BYTES = 32 << 20,
    MOST_COPIED_BYTES = 256 << 20,
    /* How many levels are searched for what others own and we may write. */
    DEPTH_NEAR_GAME = 3,
    DEPTH_ELSEWHERE = 2
};

typedef struct path_list {
    char **items;
    size_t count;
} path_list;

typedef struct planner {
    pb_view_plan plan;
    const char *bases;
    bool keeps_owners;
    path_list mount_points;
    path_list automatic; /* not mounted yet: looking inside would mount them */
    path_list places;    /* the folders in which the game is likeliest to write */
    off_t copied_bytes;
} planner;

/* Takes the path over. */
static void add_path(path_list *list, char *path) {
    SC_APPEND(list->items, list->count) = path;
}

static size_t times_listed(const path_list *list, const char *path) {
    size_t times = 0;
    for (size_t i = 0; i < list->count; i++) {
        times += strcmp(list->items[i], path) == 0;
    }
    return times;
}

static void free_paths(path_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free((void *)list->items);
}

static char *join(const char *folder, const char *name) {
    return sc_format("%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
}

static char *parent_of(const char *path) {
    const int length = (int)(strrchr(path, '/') - path);
    return sc_format("%.*s", length > 0 ? length : 1, path);
}

/* The rest of a path that lies inside the folder, or NULL. */
static const char *inside(const char *folder, const char *path) {
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    const bool within = strncmp(path, folder, length) == 0 && path[length] == '/';
    return within && path[length + 1] != '\0' ? path + length + 1 : NULL;
}

static void read_mount_points(planner *state) {
    FILE *table = setmntent("/proc/self/mounts", "re");
    for (const struct mntent *mount; table != NULL && (mount = getmntent(table)) != NULL;) {
        add_path(&state->mount_points, sc_copy_text(mount->mnt_dir));
        if (strcmp(mount->mnt_type, "autofs") == 0) {
            add_path(&state->automatic, sc_copy_text(mount->mnt_dir));
        }
    }
    if (table != NULL) {
        endmntent(table);
    }
}

static void add_place(planner *state, const char *path) {
    char *real = path != NULL ? realpath(path, NULL) : NULL;
    struct stat file;
    if (real != NULL && stat(real, &file) == 0) {
        add_path(&state->places, S_ISDIR(file.st_mode) ? sc_copy_text(real) : parent_of(real));
    }
    free(real);
}

static void find_places(planner *state, const char *const *command) {
    static const char *const variables[] = {"HOME",           "TMPDIR",         "XDG_DATA_HOME",
                                            "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME",
                                            "XDG_RUNTIME_DIR"};
    add_place(state, ".");
    for (; *command != NULL; command++) {
        const char *equals = strchr(*command, '=');
        add_place(state, *command);
        add_place(state, equals != NULL ? equals + 1 : NULL);
    }
    for (size_t i = 0; i < SC_COUNT(variables); i++) {
        add_place(state, getenv(variables[i]));
    }
}

/* Adds the entry of the folder by which each of the paths is reached. */
static void add_ways_to(path_list *entries, const char *folder, const path_list *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        const char *rest = inside(folder, paths->items[i]);
        if (rest == NULL) {
            continue;
        }
        char *way =
            sc_format("%.*s", (int)(strchrnul(rest, '/') - paths->items[i]), paths->items[i]);
        if (times_listed(entries, way) == 0) {
            add_path(entries, way);
        } else {
            free(way);
        }
    }
}

/* Of a folder that may be entered but not listed, only the entries that we know of. */
static path_list entries_of(const planner *state, const char *folder) {
    path_list entries = {0};
    DIR *listing = opendir(folder);
    if (listing == NULL) {
        add_ways_to(&entries, folder, &state->mount_points);
        add_ways_to(&entries, folder, &state->places);
        return entries;
    }
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            add_path(&entries, join(folder, entry->d_name));
        }
    }
    closedir(listing);
    return entries;
}

static bool is_foreign(const struct stat *file) {
    return file->st_uid != geteuid() || file->st_gid != getegid();
}

/* What stands in for another's file becomes ours, with the rights that we had to it. */
static bool describe(const planner *state, const char *path, struct stat *like) {
    if (lstat(path, like) != 0) {
        return false;
    }
    if (state->keeps_owners || !is_foreign(like)) {
        return true;
    }
    like->st_uid = geteuid();
    like->st_gid = getegid();
    like->st_mode &= ~(mode_t)(S_IRWXU | S_ISUID | S_ISGID);
    like->st_mode |= access(path, R_OK) == 0 ? S_IRUSR : 0;
    like->st_mode |= access(path, W_OK) == 0 ? S_IWUSR : 0;
    like->st_mode |= access(path, X_OK) == 0 ? S_IXUSR : 0;
    return true;
}

void pb_make_like(const char *path, const struct stat *like) {
    (void)!chown(path, like->st_uid, like->st_gid); /* a container may lack that user */
    chmod(path, like->st_mode & ALLPERMS);
    utimensat(AT_FDCWD, path, (struct timespec[]){like->st_atim, like->st_mtim}, 0);
}

/* Where a mount's base holds the path, which is the mount's own or lies inside it. */
static char *in_base(const planner *state, size_t mount, const char *path) {
    const char *rest = inside(state->plan.mounts[mount].path, path);
    return sc_format("%s/%zu/%s", state->bases, mount, rest != NULL ? rest : "");
}

static size_t add_mount(planner *state, pb_mount_kind kind, const char *path) {
    pb_mount mount = {.kind = kind, .path = sc_copy_text(path)};
    describe(state, path, &mount.like);
    SC_APPEND(state->plan.mounts, state->plan.count) = mount;
    char *base = in_base(state, state->plan.count - 1, path);
    mkdir(base, S_IRWXU);
    free(base);
    return state->plan.count - 1;
}

/* Gives false, and leaves nothing, if the file is too large or cannot be read. */
static bool copy_file(planner *state, const char *path, const char *copy, const struct stat *like) {
    if (like->st_size > MOST_FILE_BYTES || state->copied_bytes > MOST_COPIED_BYTES) {
        return false;
    }
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0) {
        return false;
    }
    const int to = open(copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
    ssize_t sent = to >= 0 ? 1 : -1;
    while (sent > 0) {
        sent = sendfile(to, from, NULL, MOST_FILE_BYTES);
    }
    close(from);
    if (to >= 0) {
        close(to);
    }
    if (sent == 0) {
        state->copied_bytes += like->st_size;
        pb_make_like(copy, like);
    } else if (to >= 0) {
        unlink(copy);
    }
    return sent == 0;
}

static void copy_link(const char *path, const char *copy) {
    char target[PATH_MAX] = "";
    if (readlink(path, target, sizeof target - 1) > 0) {
        (void)!symlink(target, copy);
    }
}

static void plan_folder(planner *state, const char *path);

static void rebuild_entry(planner *state, size_t mount, const char *path) {
    struct stat like;
    if (!describe(state, path, &like)) {
        return;
    }
    char *copy = in_base(state, mount, path);
    if (S_ISDIR(like.st_mode)) {
        mkdir(copy, 0);
        plan_folder(state, path);
    } else if (S_ISLNK(like.st_mode)) {
        copy_link(path, copy);
    } else if (!S_ISREG(like.st_mode)) {
        mknod(copy, like.st_mode, like.st_rdev);
    } else if (access(path, W_OK) != 0 || !copy_file(state, path, copy, &like)) {
        mknod(copy, S_IFREG, 0);
        add_mount(state, PB_MOUNT_READ_ONLY, path);
    }
    free(copy);
}

static void rebuild(planner *state, const char *folder) {
    const size_t mount = add_mount(state, PB_MOUNT_REBUILT, folder);
    path_list entries = entries_of(state, folder);
    for (size_t i = 0; i < entries.count; i++) {
        rebuild_entry(state, mount, entries.items[i]);
    }
    free_paths(&entries);
}

static bool has_mount_inside(const planner *state, const char *folder) {
    for (size_t i = 0; i < state->mount_points.count; i++) {
        if (inside(folder, state->mount_points.items[i]) != NULL) {
            return true;
        }
    }
    return false;
}

static bool is_kernels(const char *path) {
    return strcmp(path, "/proc") == 0 || strcmp(path, "/sys") == 0 || strcmp(path, "/dev") == 0;
}

static void plan_folder(planner *state, const char *path) {
    const size_t mounts = times_listed(&state->mount_points, path);
    const bool unmounted = mounts > 0 && mounts == times_listed(&state->automatic, path);
    struct statvfs system;
    if (is_kernels(path)) {
        add_mount(state, PB_MOUNT_PASSED, path);
    } else if (has_mount_inside(state, path)) {
        rebuild(state, path);
    } else if (!unmounted && access(path, X_OK) == 0 && statvfs(path, &system) == 0) {
        add_mount(state, system.f_flag & ST_RDONLY ? PB_MOUNT_READ_ONLY : PB_MOUNT_COVERED, path);
    }
}

/* Puts a folder or a small file into the base of a covered mount, with the folders above it. */
static void adopt_into(planner *state, size_t mount, const char *path) {
    char *copy = in_base(state, mount, path);
    struct stat like;
    if (access(copy, F_OK) != 0 && describe(state, path, &like)) {
        char *parent = parent_of(path);
        char *parent_copy = in_base(state, mount, parent);
        adopt_into(state, mount, parent);
        struct stat parent_like;
        if (stat(parent_copy, &parent_like) == 0 && chmod(parent_copy, S_IRWXU) == 0) {
            if (S_ISREG(like.st_mode)) {
                copy_file(state, path, copy, &like);
            } else if (mkdir(copy, 0) == 0) {
                pb_make_like(copy, &like);
            }
            pb_make_like(parent_copy, &parent_like);
        }
        free(parent_copy);
        free(parent);
    }
    free(copy);
}

/* To write a file, an overlay copies it and the folders above it, which it refuses for an owner or
 * a group that the view lacks. It copies from the base first, where they are ours. */
static void adopt(planner *state, const char *path) {
    for (size_t mount = state->plan.count; mount-- > 0;) {
        if (state->plan.mounts[mount].kind == PB_MOUNT_COVERED &&
            inside(state->plan.mounts[mount].path, path) != NULL) {
            adopt_into(state, mount, path);
            return;
        }
    }
}

static void adopt_writable(planner *state, const char *folder, int depth, bool enters_ours) {
    struct stat file;
    if (depth == 0 || is_kernels(folder) || times_listed(&state->automatic, folder) > 0 ||
        lstat(folder, &file) != 0) {
        return;
    }
    const bool in_foreign = is_foreign(&file);
    if (!in_foreign && !enters_ours) {
        return;
    }
    path_list entries = entries_of(state, folder);
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];
        if (lstat(path, &file) != 0 || !(S_ISDIR(file.st_mode) || S_ISREG(file.st_mode))) {
            continue;
        }
        if ((in_foreign || is_foreign(&file)) && access(path, W_OK) == 0) {
            adopt(state, is_foreign(&file) ? path : folder);
        }
        if (S_ISDIR(file.st_mode)) {
            adopt_writable(state, path, depth - 1, enters_ours);
        }
    }
    free_paths(&entries);
}

static void adopt_all(planner *state) {
    for (size_t i = 0; i < state->places.count; i++) {
        adopt(state, state->places.items[i]);
    }
    if (state->keeps_owners) {
        return;
    }
    for (size_t i = 0; i < state->places.count; i++) {
        adopt_writable(state, state->places.items[i], DEPTH_NEAR_GAME, i == 0);
    }
    for (size_t i = 0; i < state->plan.count; i++) {
        if (state->plan.mounts[i].kind == PB_MOUNT_COVERED) {
            adopt_writable(state, state->plan.mounts[i].path, DEPTH_ELSEWHERE, false);
        }
    }
}

/* A socket that is seen through an overlay leads nowhere. */
static void pass_sockets(planner *state) {
    glob_t sockets = pb_desktop_sockets();
    for (size_t i = 0; i < sockets.gl_pathc; i++) {
        char *real = realpath(sockets.gl_pathv[i], NULL);
        struct stat file;
        if (real != NULL && stat(real, &file) == 0 && S_ISSOCK(file.st_mode)) {
            add_mount(state, PB_MOUNT_PASSED, real);
        }
        free(real);
    }
    globfree(&sockets);
}

pb_view_plan pb_view_plan_make(const char *bases, bool keeps_owners, const char *const *command) {
    planner state = {.bases = bases, .keeps_owners = keeps_owners};
    find_places(&state, command); /* first, since looking for them may mount them */
    read_mount_points(&state);
    rebuild(&state, "/");
    struct stat memory;
    if (lstat("/dev/shm", &memory) == 0 && S_ISDIR(memory.st_mode)) {
        plan_folder(&state, "/dev/shm");
    }
    adopt_all(&state);
    pass_sockets(&state);
    free_paths(&state.places);
    free_paths(&state.automatic);
    free_paths(&state.mount_points);
    return state.plan;
}

void pb_view_plan_free(pb_view_plan *plan) {
    for (size_t i = 0; i < plan->count; i++) {
        free(plan->mounts[i].path);
    }
    free(plan->mounts);
    *plan = (pb_view_plan){0};
}
