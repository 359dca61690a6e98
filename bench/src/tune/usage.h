/* What a game does with one type: rates, lifetimes, live counts and their shape over time. */
#ifndef BENCH_TUNE_USAGE_H
#define BENCH_TUNE_USAGE_H

#include "tune/study.h"

#include <reports/tuning.h>

/* Which runs stand for the type when it is measured. */
typedef struct pb_notable_runs {
    size_t highest_demand, most_play_spawns;
    uint32_t demand; /* see demand.h */
    uint64_t play_spawns;
} pb_notable_runs;

/* Plays each run, and fills the usage of the scenario's types, which are the study's, and its busy
 * frames. Rates are averages over the play of all runs, those without the type included. `notable`
 * has a zeroed one for each type. Gives false after reporting. */
bool pb_find_usage(const pb_study *study, rp_tuned_scenario *scenario, pb_notable_runs *notable);

#endif
