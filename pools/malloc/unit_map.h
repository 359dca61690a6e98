/* Which units are free, and which of those still hold memory. The caller holds the units' lock. */
#ifndef GAMEPOOL_MALLOC_UNIT_MAP_H
#define GAMEPOOL_MALLOC_UNIT_MAP_H

#include "range.h"

#pragma GCC visibility push(hidden)

#define GPM_NO_UNIT SIZE_MAX

enum {
    GPM_LONGEST_ROW = 4096 /* units that can be asked for at once: 64 MiB */
};

typedef struct gpm_unit_map {
    size_t idle_count;
    uint64_t free[GPM_MOST_UNITS / 64];
    uint64_t idle[GPM_MOST_UNITS / 64]; /* free, and used before; other free units read as zero */
} gpm_unit_map;

extern gpm_unit_map gpm_units;

/* The lowest row of free units that is long enough, or GPM_NO_UNIT. Taking the lowest packs the
 * heap onto few huge pages, and leaves its top free to go back. */
size_t gpm_map_find(size_t count);

/* Gives how many of them were idle. */
size_t gpm_map_mark_taken(size_t first, size_t count);
void gpm_map_mark_free(size_t first, size_t count, bool idle);

#pragma GCC visibility pop

#endif
