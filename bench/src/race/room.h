/* Whether copies of a game can run beside each other, and how many. */
#ifndef BENCH_RACE_ROOM_H
#define BENCH_RACE_ROOM_H

#include "game/game.h"

typedef struct pb_room {
    double available_bytes;
    int cores;
} pb_room;

/* From 1 to `most`. Cores count only for a paced game, whose copies do not take turns. */
size_t pb_copies_that_fit(pb_room room, const pb_game *game, double copy_bytes, size_t most);

/* A second copy may refuse to start, or leave at once with a status of 0. This says whether a copy
 * that ran beside others looks so, given the processor time of its entrant's first run. A crash
 * that comes only now and then is its entrant's result, unless that is the baseline or control. */
bool pb_may_be_crowded_out(const pb_copy_result *beside_others, rp_entrant_role role,
                           double first_run_seconds);

/* Whether a further copy, run alone, bears that suspicion out. */
bool pb_fares_better_alone(const pb_copy_result *beside_others, const pb_copy_result *alone);

#endif
