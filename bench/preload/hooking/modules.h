/* Which loaded program or library holds an address. */
#ifndef BENCH_PRELOAD_HOOKING_MODULES_H
#define BENCH_PRELOAD_HOOKING_MODULES_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct pb_module {
    uintptr_t start;
    uintptr_t end;
    uintptr_t bias;              /* address in memory less address in the file */
    const char *path;            /* the loader's; empty for the program itself */
    const uint8_t *eh_frame_hdr; /* NULL without unwind tables */
} pb_module;

/* Never allocates. */
bool pb_module_find(uintptr_t address, pb_module *module);

/* Writes the present path of the file that is mapped, and gives its sc_file_stamp, or 0 if it has
 * been deleted. The loader's path will not do: it may be relative to an earlier working folder, or
 * name a newer file. Never allocates, and may change errno. */
uint64_t pb_module_file(const pb_module *module, char path[PATH_MAX]);

#endif
