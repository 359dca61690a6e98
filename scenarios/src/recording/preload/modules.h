/* Which loaded program or library holds an address. */
#ifndef RECORDER_MODULES_H
#define RECORDER_MODULES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct sc_module {
    uintptr_t start;
    uintptr_t end;
    uintptr_t bias;              /* address in memory less address in the file */
    const char *path;            /* the loader's; empty for the program itself */
    const uint8_t *eh_frame_hdr; /* NULL without unwind tables */
} sc_module;

/* Never allocates. */
bool sc_module_find(uintptr_t address, sc_module *module);

#endif
