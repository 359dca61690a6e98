/* Hands out rows of units, to every class and to large blocks alike. Any thread may call these. */
#ifndef GAMEPOOL_MALLOC_UNITS_H
#define GAMEPOOL_MALLOC_UNITS_H

#include "unit_map.h"

#pragma GCC visibility push(hidden)

typedef struct gpm_row {
    size_t first; /* GPM_NO_UNIT if the range cannot grow */
    bool zeroed;
} gpm_row;

/* `alignment` is in units: a power of two, of at most a huge page. With it, `count` comes to at
 * most GPM_LONGEST_ROW. */
gpm_row gpm_units_take(size_t count, size_t alignment);

/* Takes exactly these units, if they are free or the range can grow over them. */
bool gpm_units_take_at(size_t first, size_t count);

void gpm_units_return(size_t first, size_t count);

#pragma GCC visibility pop

#endif
