/* What a recorded game's programmers should do, in order of effort. */
#ifndef BENCH_TUNE_STEPS_H
#define BENCH_TUNE_STEPS_H

#include <reports/tuning.h>

/* Fills in the steps of a scenario whose types have been ranked. */
void pb_choose_steps(rp_tuned_scenario *scenario);

#endif
