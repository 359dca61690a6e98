#include "system/available_memory.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number after `key` at the start of one of a file's lines. */
typedef struct figure {
    const char *file;
    const char *key;
} figure;

/* Where one version of control groups keeps a group's figures. */
typedef struct cgroup_version {
    const char *mount;
    figure limits[2];
    figure usage;
    figure file_cache[2]; /* part of the usage, which the kernel gives up on demand */
} cgroup_version;

/* The second limit includes those of ancestors that a container cannot see. */
static const cgroup_version version_1 = {
    .mount = "/sys/fs/cgroup/memory",
    .limits = {{"memory.limit_in_bytes", ""}, {"memory.stat", "hierarchical_memory_limit "}},
    .usage = {"memory.usage_in_bytes", ""},
    .file_cache = {{"memory.stat", "total_active_file "}, {"memory.stat", "total_inactive_file "}},
};

/* Above memory.high nothing is killed, but processes are slowed so much that no timing holds. */
static const cgroup_version version_2 = {
    .mount = "/sys/fs/cgroup",
    .limits = {{"memory.max", ""}, {"memory.high", ""}},
    .usage = {"memory.current", ""},
    .file_cache = {{"memory.stat", "active_file "}, {"memory.stat", "inactive_file "}},
};

static FILE *open_in(const char *folder, const char *name) {
    char *path = sc_format("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
    return file;
}

/* Gives `otherwise` if the file or the line is absent, or holds a word such as "max". */
static double read_figure(const char *folder, figure wanted, double otherwise) {
    FILE *file = open_in(folder, wanted.file);
    if (file == NULL) {
        return otherwise;
    }
    const size_t key_length = strlen(wanted.key);
    double number = otherwise;
    char line[256];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, wanted.key, key_length) == 0) {
            char *end = NULL;
            const double parsed = strtod(line + key_length, &end);
            number = end > line + key_length ? parsed : otherwise;
            break;
        }
    }
    fclose(file);
    return number;
}

static double room_in_group(const cgroup_version *version, const char *folder) {
    double limit = INFINITY;
    for (size_t i = 0; i < SC_COUNT(version->limits); i++) {
        limit = fmin(limit, read_figure(folder, version->limits[i], INFINITY));
    }
    double used = read_figure(folder, version->usage, 0);
    for (size_t i = 0; i < SC_COUNT(version->file_cache); i++) {
        used -= read_figure(folder, version->file_cache[i], 0);
    }
    return fmax(0, limit - fmax(0, used));
}

/* A container may be told the host's path of its group, which it has mounted as the root. Folders
 * that do not exist limit nothing, so the walk finds that limit too. */
static double room_in_ancestry(const cgroup_version *version, const char *root, const char *group) {
    char *folder = sc_format("%s%s%s", root, version->mount, group);
    char *group_part = folder + strlen(folder) - strlen(group);
    double room = room_in_group(version, folder);
    for (char *slash = strrchr(group_part, '/'); slash != NULL; slash = strrchr(group_part, '/')) {
        *slash = '\0';
        room = fmin(room, room_in_group(version, folder));
    }
    free(folder);
    return room;
}

static bool lists_memory(char *controllers) {
    while (controllers != NULL) {
        if (strcmp(strsep(&controllers, ","), "memory") == 0) {
            return true;
        }
    }
    return false;
}

/* The line is NUMBER:CONTROLLERS:GROUP, and version 2 lists no controllers. */
static double room_by_membership(const char *root, char *line) {
    char *group = line;
    group[strcspn(group, "\n")] = '\0';
    strsep(&group, ":");
    char *controllers = strsep(&group, ":");
    if (group == NULL) {
        return INFINITY;
    }
    if (*controllers == '\0') {
        return room_in_ancestry(&version_2, root, group);
    }
    return lists_memory(controllers) ? room_in_ancestry(&version_1, root, group) : INFINITY;
}

double pb_available_memory_under(const char *root) {
    double room = 1024 * read_figure(root, (figure){"proc/meminfo", "MemAvailable:"}, INFINITY);
    FILE *memberships = open_in(root, "proc/self/cgroup");
    if (memberships == NULL) {
        return room;
    }
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, memberships) > 0) {
        room = fmin(room, room_by_membership(root, line));
    }
    free(line);
    fclose(memberships);
    return room;
}

double pb_available_memory(void) {
    return pb_available_memory_under("");
}
