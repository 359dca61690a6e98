/* Finds the play frames with the most spawns, and the type behind each. */
#ifndef BENCH_TUNE_BUSY_FRAMES_H
#define BENCH_TUNE_BUSY_FRAMES_H

#include "tune/game.h"

#include <reports/tuning.h>

/* Fills the scenario's busy_frames, busiest first. */
void pb_find_busy_frames(const pb_game *game, rp_tuned_scenario *scenario);

#endif
