/* The mallocs that a process can be started on. Each is preloaded: linking one would replace the
 * baseline too, and jemalloc cannot be opened with dlopen. */
#ifndef BENCH_SYSTEM_ALLOCATOR_H
#define BENCH_SYSTEM_ALLOCATOR_H

#include "system/provider.h"

#include <stdbool.h>
#include <stddef.h>

/* gamepool_malloc, which ships with poolbench. */
#define PB_OWN_ALLOCATOR "gamepool"

enum {
    PB_MAX_ALLOCATORS = 32,
    PB_MAX_ALLOCATOR_SETTINGS = 8
};

typedef struct pb_allocator {
    char *name;           /* as the user wrote it, settings included */
    pb_provider provider; /* what a trial process found */
    /* For pb_process_desc: sets or removes LD_PRELOAD, then the settings. Ends in NULL. */
    char *environment[PB_MAX_ALLOCATOR_SETTINGS + 2];
} pb_allocator;

/* What LD_PRELOAD must hold for it; NULL for the system allocator. */
const char *pb_allocator_library(const pb_allocator *allocator);

/* Its NAME=VALUE settings, ending in NULL. */
static inline char *const *pb_allocator_settings(const pb_allocator *allocator) {
    return allocator->environment + 1;
}

/* items[0] is always the system allocator, the baseline. */
typedef struct pb_allocators {
    pb_allocator *items;
    size_t count;
} pb_allocators;

typedef enum pb_allocator_status {
    PB_ALLOCATOR_OK,
    PB_ALLOCATOR_UNKNOWN, /* bad usage */
    PB_ALLOCATOR_UNUSABLE /* not installed, or does not supply malloc */
} pb_allocator_status;

/* The built-in names, system first; NULL past the last. */
const char *pb_allocator_name(size_t index);

/* Finds and proves each allocator of a comma-separated list. An item is a built-in name or a
 * library's path, with any number of `:NAME=VALUE` settings for its environment. A comma inside a
 * value belongs to it unless an allocator follows: `jemalloc:MALLOC_CONF=a:1,b:2,mimalloc`.
 * NULL takes every built-in one that is installed. Failures are reported; free the list anyway.
 * The trial process is `PROGRAM probe`, so a program that calls this answers that command with
 * pb_allocator_answer_probe. */
pb_allocator_status pb_allocators_find(const char *list, pb_allocators *allocators);
void pb_allocators_free(pb_allocators *allocators);

/* Adds the first `length` bytes of one such item. Unless it is required, its absence is silent. */
pb_allocator_status pb_allocators_add(pb_allocators *allocators, const char *item, size_t length,
                                      bool required);

/* Takes our own out of a list of all that are installed. */
void pb_allocators_drop_own(pb_allocators *allocators);

/* Gives NULL if the list has none of that name. */
const pb_allocator *pb_allocators_named(const pb_allocators *allocators, const char *name);

/* The user's LD_PRELOAD, less any library that supplies malloc, which is named once. Static
 * storage; empty for none. */
const char *pb_users_preload(void);

/* Prints this process's provider for pb_allocators_find. */
void pb_allocator_answer_probe(void);

#endif
