/* Which parts of the range are on huge pages, and how a part's memory goes back to the system. A
 * huge page is named by its index in the range. The caller holds the units' lock; calls that say so
 * let go of it while the system works. */
#ifndef GAMEPOOL_MALLOC_HUGE_PAGES_H
#define GAMEPOOL_MALLOC_HUGE_PAGES_H

#include "unit_map.h"

#pragma GCC visibility push(hidden)

/* Grows the range until a row of so many units is free at its top. */
bool gpm_huge_pages_add(size_t count);

/* After these units were taken: a part on small pages that is now mostly in use becomes a huge
 * page, unless it is the only part. It may let go of the lock. */
void gpm_huge_pages_fill(size_t first, size_t count);

/* Gives back the free units of the huge page that has the most idle ones. One that is still whole
 * must have at least so many. Returns how many idle units went. It may let go of the lock. */
size_t gpm_huge_pages_give_back(size_t least_idle);

/* The same for every huge page. */
size_t gpm_huge_pages_give_back_all(void);

#pragma GCC visibility pop

#endif
