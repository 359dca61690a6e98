/* The untimed run of a user's command: proves its malloc and settings, counts its work and measures
 * its memory. The first one of a game also learns how it behaves. */
#ifndef BENCH_GAME_OBSERVE_H
#define BENCH_GAME_OBSERVE_H

#include "game/census.h"
#include "game/launch.h"
#include "game/weighing.h"

typedef struct pb_observation {
    pb_copy_result result; /* its times are good for planning only */
    pb_peak_memory memory;
    bool huge_pages;
    pb_waiting waiting;
    int usual_status;   /* if its first run showed one other than 0 */
    char mishap[400];   /* how an earlier try failed, or empty */
    double glibc_share; /* of the allocations, that passed another malloc by */
} pb_observation;

/* Gives false after reporting a program that did not run on the allocator. A command that fails is
 * no failure of this call: see the result, whose failure the caller frees. */
bool pb_observe(const pb_launch *launch, pb_game *game, pb_observation *observation);

#endif
