/* The changes to a recorded game's code that are worth making, from the time measured in it.
 * docs/tuning.md lists the changes. */
#ifndef BENCH_TUNE_CHANGES_H
#define BENCH_TUNE_CHANGES_H

#include <reports/tuning.h>

/* Lists the advice's changes, and gives their types the verdicts that agree with them. The types
 * have been decided one by one. */
void pb_choose_changes(rp_tuned_scenario *scenario);

/* Adds each change's memory, once the plans are final. */
void pb_price_changes(rp_tuned_scenario *scenario);

#endif
