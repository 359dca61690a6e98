/* From one type's measured rounds to its savings and its strategy. */
#ifndef BENCH_TUNE_CHOICE_H
#define BENCH_TUNE_CHOICE_H

#include "tune/candidates.h"

#include <reports/results.h>

/* In both measurements cell 0 is the system malloc, and cell 1 + i is candidate i. `layout` may be
 * NULL. Fills the type's timings, strategy, saving and dense option, and gives the chosen cell. */
size_t pb_choose_strategy(rp_tuned_type *type, const pb_candidates *candidates,
                          const rp_scenario *allocation, const rp_scenario *layout);

/* What `cell` saves over `other` in gets and returns, in microseconds of the game's own frames. */
rp_interval pb_allocation_saving(const rp_tuned_type *type, const rp_scenario *allocation,
                                 size_t cell, size_t other);

#endif
