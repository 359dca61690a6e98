#include "game/descendants.h"

#include <scenarios/base.h>

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Positions in /proc/ID/stat, counted from 1. */
enum {
    FIELD_PARENT = 4,
    FIELD_USER = 14,
    FIELD_SYSTEM = 15,
    FIELD_THREADS = 20,
    FIELD_START = 22
};

static bool read_stat(const char *folder, pid_t id, pb_descendant *process) {
    char text[1024];
    snprintf(text, sizeof text, "%s/%d/stat", folder, (int)id);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *name = strchr(text, '(');
    char *rest = strrchr(text, ')');
    if (name == NULL || rest == NULL || strlen(rest) < 3) {
        return false;
    }
    *process = (pb_descendant){.id = id, .state = rest[2]};
    snprintf(process->name, sizeof process->name, "%.*s", (int)(rest - name - 1), name + 1);
    uint64_t fields[FIELD_START + 1];
    rest += 3;
    for (size_t i = FIELD_PARENT; i <= FIELD_START; i++) {
        fields[i] = strtoull(rest, &rest, 10);
    }
    process->parent = (pid_t)fields[FIELD_PARENT];
    process->cpu_ticks = fields[FIELD_USER] + fields[FIELD_SYSTEM];
    process->start_ticks = fields[FIELD_START];
    if (process->state == 'Z' && fields[FIELD_THREADS] > 1) {
        process->state = 'S'; /* only its main thread has ended */
    }
    return true;
}

static pb_descendants read_all(const char *folder) {
    pb_descendants all = {0};
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries != NULL && (entry = readdir(entries)) != NULL;) {
        const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        pb_descendant process;
        if (id > 0 && read_stat(folder, id, &process)) {
            SC_APPEND(all.items, all.count) = process;
        }
    }
    if (entries != NULL) {
        closedir(entries);
    }
    return all;
}

void pb_descendants_find(pid_t ancestor, pb_descendants *found) {
    free(found->items);
    *found = read_all("/proc");
    size_t kept = 0;
    for (size_t next = 0; next <= kept; next++) {
        const pid_t parent = next == 0 ? ancestor : found->items[next - 1].id;
        for (size_t i = kept; i < found->count; i++) {
            if (found->items[i].parent == parent) {
                const pb_descendant child = found->items[i];
                found->items[i] = found->items[kept];
                found->items[kept++] = child;
            }
        }
    }
    found->count = kept;
}

bool pb_descendants_only_wait(const pb_descendants *all) {
    for (size_t i = 0; i < all->count; i++) {
        bool waits = all->items[i].state == 'Z';
        for (size_t child = i + 1; !waits && child < all->count; child++) {
            waits = all->items[child].parent == all->items[i].id;
        }
        if (!waits) {
            return false;
        }
    }
    return all->count != 0;
}

void pb_descendant_signal(const pb_descendant *process, int number) {
    pb_descendant now;
    if (read_stat("/proc", process->id, &now) && now.start_ticks == process->start_ticks) {
        kill(process->id, number);
    }
}
