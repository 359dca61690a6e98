/* The heap's locks: one for each class's spans, and one for the units. No thread holds two, except
 * the one that forks, which holds them all. */
#ifndef GAMEPOOL_MALLOC_LOCKS_H
#define GAMEPOOL_MALLOC_LOCKS_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

enum {
    GPM_UNITS_LOCK = 0 /* the others are named by their class */
};

void gpm_lock(size_t lock);
void gpm_unlock(size_t lock);

/* Makes fork safe. Call it early, with no lock held: handlers that others register later then run
 * before the locks are taken. Only the first call does anything. */
void gpm_guard_forks(void);

#pragma GCC visibility pop

#endif
