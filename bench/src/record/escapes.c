#include "record/escapes.h"

#include "game/descendants.h"
#include "system/clock.h"
#include "system/message.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* A look reads all of /proc, and launchers do their work early. */
#define SHORTEST_GAP_NS INT64_C(20000000)
#define LOADING_NS INT64_C(300000000) /* a program may take this long to reach the recorder */
#define LONGEST_GAP_NS INT64_C(1000000000)

typedef struct pb_escape {
    pid_t pid;
    int64_t first_seen_ns;
    uint64_t cpu_ticks;
    char name[SC_CHANNEL_NAME_BYTES]; /* empty once it has joined, or has been told */
} pb_escape;

typedef enum attachment {
    ATTACHED, /* or it has ended */
    NOT_ATTACHED,
    HIDDEN /* it is setuid, or has asked not to be looked into */
} attachment;

/* The kernel lists a System V segment with its id in the place of an inode. */
static attachment find_segment(pid_t pid, int segment) {
    char text[64];
    snprintf(text, sizeof text, "/proc/%d/maps", (int)pid);
    FILE *maps = fopen(text, "re");
    if (maps == NULL) {
        return errno == EACCES ? HIDDEN : ATTACHED;
    }
    snprintf(text, sizeof text, " %d ", segment);
    char *line = NULL;
    size_t capacity = 0;
    bool is_attached = false;
    bool is_whole = false; /* the list breaks off if the process ends or calls exec */
    while (!is_attached && getline(&line, &capacity, maps) > 0) {
        is_attached = strstr(line, "/SYSV") != NULL && strstr(line, text) != NULL;
        is_whole = is_whole || strstr(line, "[stack]") != NULL;
    }
    free(line);
    fclose(maps);
    return is_whole && !is_attached ? NOT_ATTACHED : ATTACHED;
}

/* Names it as the recorder would, by its program's file. Gives false if it cannot. */
static bool read_program(pid_t pid, char name[SC_CHANNEL_NAME_BYTES]) {
    char link[64];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/%d/exe", (int)pid);
    if (readlink(link, path, sizeof path - 1) <= 0) {
        return false;
    }
    snprintf(name, SC_CHANNEL_NAME_BYTES, "%.*s", SC_CHANNEL_NAME_BYTES - 1, basename(path));
    return true;
}

static void remember(pb_escapes *escapes, const pb_escape *seen) {
    for (size_t i = 0; i < escapes->count; i++) {
        pb_escape *known = &escapes->items[i];
        if (known->pid == seen->pid && strcmp(known->name, seen->name) == 0) {
            known->cpu_ticks = seen->cpu_ticks;
            return;
        }
    }
    SC_APPEND(escapes->items, escapes->count) = *seen;
}

/* The name under which the process has last joined, or NULL if it has no channel. */
static const char *joined_name(const sc_channels *shared, pid_t pid) {
    const sc_channel *last = NULL;
    for (const sc_channel *at = shared->channels; at < shared->channels + SC_CHANNEL_COUNT; at++) {
        if (at->pid == pid && at->serial > (last != NULL ? last->serial : 0)) {
            last = at;
        }
    }
    return last != NULL ? last->name : NULL;
}

/* Reading its maps would hold up a game that is being recorded, so its name is tried first. */
static void look_at(pb_escapes *escapes, const pb_descendant *process, const sc_channels *shared,
                    int segment) {
    pb_escape seen = {process->id, pb_now_ns(), process->cpu_ticks, ""};
    const char *joined = joined_name(shared, process->id);
    const bool has_program = read_program(process->id, seen.name);
    if (joined != NULL && (!has_program || strncmp(joined, seen.name, sizeof seen.name) == 0)) {
        return;
    }
    const attachment found = find_segment(process->id, segment);
    if (found == HIDDEN) {
        memcpy(seen.name, process->name, sizeof process->name);
        remember(escapes, &seen);
    } else if (found == NOT_ATTACHED && read_program(process->id, seen.name)) {
        remember(escapes, &seen);
    }
}

void pb_escapes_look(pb_escapes *escapes, const sc_channels *shared, int segment, int64_t now_ns) {
    if (escapes->first_look_ns == 0) {
        escapes->first_look_ns = now_ns;
        escapes->next_look_ns = now_ns + SHORTEST_GAP_NS;
    }
    if (now_ns < escapes->next_look_ns) {
        return;
    }
    const int64_t gap_ns = (now_ns - escapes->first_look_ns) / 4;
    escapes->next_look_ns = now_ns + MIN(MAX(gap_ns, SHORTEST_GAP_NS), LONGEST_GAP_NS);
    pb_descendants processes = {0};
    pb_descendants_find(getpid(), &processes);
    for (size_t i = 0; i < processes.count; i++) {
        if (processes.items[i].state != 'Z') {
            look_at(escapes, &processes.items[i], shared, segment);
        }
    }
    free(processes.items);
}

void pb_escapes_clear(pb_escapes *escapes, pid_t pid, const char *name) {
    for (size_t i = 0; i < escapes->count; i++) {
        pb_escape *known = &escapes->items[i];
        const bool is_loader = strncmp(known->name, "ld-", 3) == 0; /* it joins as its game */
        if ((pid == 0 || known->pid == pid) && (is_loader || strcmp(known->name, name) == 0)) {
            known->name[0] = '\0';
        }
    }
}

/* Tells of the first and of all its later namesakes. */
static void tell(pb_escape *first, const pb_escape *end, sc_recording *recording) {
    uint64_t cpu_ticks = first->cpu_ticks;
    for (pb_escape *other = first + 1; other < end; other++) {
        if (strcmp(other->name, first->name) == 0) {
            cpu_ticks += other->cpu_ticks;
            other->name[0] = '\0';
        }
    }
    pb_warning("'%s' escaped recording: it is static, setuid or 32-bit, or was started without "
               "poolbench's environment",
               first->name);
    sc_recording_add_escaped(recording, first->name,
                             cpu_ticks * 1000 / (uint64_t)sysconf(_SC_CLK_TCK));
}

static bool may_be_starting(const pb_escape *process) {
    return pb_now_ns() - process->first_seen_ns < LOADING_NS && kill(process->pid, 0) == 0;
}

void pb_escapes_finish(pb_escapes *escapes, sc_recording *recording) {
    for (size_t i = 0; i < escapes->count; i++) {
        if (escapes->items[i].name[0] != '\0' && !may_be_starting(&escapes->items[i])) {
            tell(&escapes->items[i], escapes->items + escapes->count, recording);
        }
    }
    free(escapes->items);
    *escapes = (pb_escapes){0};
}
