/* What a game does with one type: rates, lifetimes, live counts and their shape over time. */
#ifndef BENCH_TUNE_USAGE_H
#define BENCH_TUNE_USAGE_H

#include "tune/game.h"

#include <reports/tuning.h>

/* Which runs stand for the type when it is measured. */
typedef struct pb_notable_runs {
    size_t highest_peak;
    size_t most_play_spawns;
} pb_notable_runs;

/* Rates are averages over the play of all runs, those without the type included. */
rp_usage pb_usage_of(const pb_game *game, const pb_game_type *type, pb_notable_runs *notable);

#endif
