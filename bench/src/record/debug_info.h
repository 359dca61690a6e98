/* Reads from DWARF the file and line of an address, and the calls that were inlined there. */
#ifndef BENCH_RECORD_DEBUG_INFO_H
#define BENCH_RECORD_DEBUG_INFO_H

#include "record/name_gaps.h"

#include <elfutils/libdw.h>

enum {
    PB_MAX_INLINED = 64
};

typedef struct pb_debug_info pb_debug_info;

/* Borrows the file. Gives NULL if its DWARF cannot be read. */
pb_debug_info *pb_debug_info_open(Elf *elf);
void pb_debug_info_close(pb_debug_info *info);

/* Gives the number of sources, innermost first, or 0 for an unknown address. `symbol` is the
 * address's function in the symbol table, or empty. The names may be mangled, and last until the
 * next call. Sets `gap` if lines are missing for a known cause. */
size_t pb_debug_info_sources(pb_debug_info *info, uint64_t address, const char *symbol,
                             sc_code_source sources[PB_MAX_INLINED], pb_name_gap *gap);

#endif
