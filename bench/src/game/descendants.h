/* The processes below one, found in /proc. Orphans stay below it only if it is a subreaper. */
#ifndef BENCH_GAME_DESCENDANTS_H
#define BENCH_GAME_DESCENDANTS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct pb_descendant {
    pid_t id;
    pid_t parent;
    char name[16]; /* as the kernel shortens it */
    char state;
    uint64_t cpu_ticks;
    uint64_t start_ticks; /* tells it from a later process with its id */
} pb_descendant;

/* Parents stand before their children. Start from zero, and free the items. */
typedef struct pb_descendants {
    pb_descendant *items;
    size_t count;
} pb_descendants;

/* Replaces the list. Reads a file for every process of the machine. */
void pb_descendants_find(pid_t ancestor, pb_descendants *found);

/* Whether each that has no child among them has ended, but was never collected. False for none. */
bool pb_descendants_only_wait(const pb_descendants *all);

/* Does nothing if the process has ended, even when another has its id. */
void pb_descendant_signal(const pb_descendant *process, int number);

#endif
