/* Runs a scenario's trials, and settles the verdicts that waited for them. */
#ifndef BENCH_TUNE_TIMING_H
#define BENCH_TUNE_TIMING_H

#include "system/allocator.h"
#include "system/progress.h"
#include "tune/trial.h"

/* By how much pb_run_trials will advance the progress. */
double pb_trials_work(const pb_trials *trials);

/* Gives false after reporting a failed measurement. */
bool pb_run_trials(const pb_trials *trials, const pb_allocators *allocators, uint32_t rounds,
                   pb_progress *progress, rp_tuned_scenario *scenario);

#endif
