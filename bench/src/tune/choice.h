/* From one type's measured rounds to its savings and its strategy. */
#ifndef BENCH_TUNE_CHOICE_H
#define BENCH_TUNE_CHOICE_H

#include "tune/candidates.h"

#include <reports/results.h>

enum {
    PB_BASELINE_ENTRANT, /* the system malloc */
    PB_CONTROL_ENTRANT,
    PB_FIRST_CANDIDATE_ENTRANT
};

/* A timing in which nothing was measured. */
rp_type_timing pb_no_timing(void);

/* Both measurements have those entrants. `layout` may be NULL. */
rp_type_timing pb_time_strategies(const rp_usage *usage, const pb_candidates *candidates,
                                  const rp_scenario *allocation, const rp_scenario *layout,
                                  size_t tested);

/* What `entrant` saves over `other` in gets and returns, in microseconds of the game's own frames.
 */
rp_interval pb_allocation_saving(const rp_usage *usage, const rp_scenario *allocation,
                                 size_t entrant, size_t other);

#endif
