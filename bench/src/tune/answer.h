/* What a scenario's report leads with. */
#ifndef BENCH_TUNE_ANSWER_H
#define BENCH_TUNE_ANSWER_H

#include <reports/tuning.h>

/* Lists the growing buffers, and judges whether the whole saving is negligible. The scenario's
 * types have been ranked, and its steps chosen. */
void pb_decide_answer(rp_tuned_scenario *scenario);

#endif
