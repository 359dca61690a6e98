/* When idle memory goes back to the system. There is no thread for it: threads that free do the
 * work, one huge page at a time, so that no call takes long.
 *
 * - Idle memory beyond an allowance goes back as it is freed. The allowance grows when the game
 * soon needs that memory again, as one does that frees and allocates much in every frame.
 * - Memory that has stayed idle for a second goes back too, all but a little. */
#ifndef GAMEPOOL_MALLOC_SURPLUS_H
#define GAMEPOOL_MALLOC_SURPLUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* With the units' lock, after units were taken or freed. `fresh_count` of those taken were not
 * idle.
 */
void gpm_surplus_note_taken(size_t fresh_count);
void gpm_surplus_note_freed(void);

/* These take the lock when they need it. */

/* Gives back up to so many huge pages of what is beyond the allowance. True if anything was. */
bool gpm_surplus_limit(size_t most_pages);

/* Whether enough is idle for gpm_surplus_age to be worth calling. */
bool gpm_surplus_waits(void);

/* A clock that ticks every few milliseconds, and costs no system call. */
uint64_t gpm_surplus_clock_ms(void);

/* Gives back at most one huge page of what has stayed idle, and at most one for each tick. */
void gpm_surplus_age(uint64_t now_ms);

/* Gives back all idle memory at once. True if there was any. */
bool gpm_surplus_trim(void);

/* Changes when memory starts to go back, as a sign to threads to return the blocks that they keep.
 */
unsigned gpm_surplus_epoch(void);

#pragma GCC visibility pop

#endif
