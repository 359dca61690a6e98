/* What the model of each run says of tune's types: their time in the game, and their leaks. */
#ifndef BENCH_TUNE_FINDINGS_H
#define BENCH_TUNE_FINDINGS_H

#include "tune/study.h"

#include <reports/tuning.h>

/* Fills in the times, reserves and leaks of the scenario's types, which are the study's, and the
 * scenario's own times, leaks and page faults. Gives false after reporting. */
bool pb_query_models(const pb_study *study, rp_tuned_scenario *scenario);

/* A time a frame, with its share of the processor time that those calls filled in. */
rp_game_time pb_game_time(const rp_tuned_scenario *scenario, double us, double worker_us);

#endif
