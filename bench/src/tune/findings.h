/* What the model of each run says of tune's types: their time in the game, and their leaks. */
#ifndef BENCH_TUNE_FINDINGS_H
#define BENCH_TUNE_FINDINGS_H

#include "tune/study.h"

#include <reports/tuning.h>

/* Fills in game_us, worker_share and leaks of the scenario's types, which are the study's, and the
 * scenario's leaks and page faults. Gives false after reporting. */
bool pb_query_models(const pb_study *study, rp_tuned_scenario *scenario);

#endif
