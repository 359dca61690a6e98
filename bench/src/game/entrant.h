/* The record of one entrant, for the reports of `allocators` and `race`. */
#ifndef BENCH_GAME_ENTRANT_H
#define BENCH_GAME_ENTRANT_H

#include "game/observe.h"

/* With nothing measured yet. It borrows the name, and notes a setting that the malloc ignores. */
rp_entrant pb_entrant_record(const pb_launch *launch, const char *name, rp_entrant_role role);

/* Takes an observation's counts over, and notes what a reader must know of it. */
void pb_entrant_describe(rp_entrant *entrant, const pb_launch *launch,
                         const pb_observation *observation);

/* Adds a sentence to its note. */
void pb_entrant_note(rp_entrant *entrant, const char *format, ...) SC_PRINTF(2);

/* Counts and notes a run that failed and is repeated. */
void pb_entrant_note_mishap(rp_entrant *entrant, const char *failure);

#endif
