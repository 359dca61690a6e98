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
 * that ran beside others left so, given the processor time of its entrant's first run. */
bool pb_left_early(const pb_copy_result *beside_others, double first_run_seconds);

/* Whether an entrant's runs fail now and then through its own fault, and not the game's. */
bool pb_fails_by_itself(size_t own_mishaps, size_t all_mishaps);

/* Whether a further copy, run alone, bears that suspicion out. */
bool pb_fares_better_alone(const pb_copy_result *beside_others, const pb_copy_result *alone);

#endif
