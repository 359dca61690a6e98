/* What a scenario's report leads with. */
#ifndef BENCH_TUNE_ANSWER_H
#define BENCH_TUNE_ANSWER_H

#include <reports/tuning.h>

/* Judges whether the pools' whole saving is negligible, and what a recorded game should try. The
 * scenario's types have been ranked. */
void pb_decide_answer(rp_tuned_scenario *scenario);

#endif
