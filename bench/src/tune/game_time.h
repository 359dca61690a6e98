/* What a timed recording says of each type's cost in the game itself. */
#ifndef BENCH_TUNE_GAME_TIME_H
#define BENCH_TUNE_GAME_TIME_H

#include "tune/study.h"

#include <reports/tuning.h>

/* Fills in game_us and worker_share of the scenario's types, which are the study's, and its page
 * faults. Gives false after reporting. */
bool pb_find_game_times(const pb_study *study, rp_tuned_scenario *scenario);

#endif
