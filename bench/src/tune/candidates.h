/* The strategies that a type's needs allow, chosen by their traits. */
#ifndef BENCH_TUNE_CANDIDATES_H
#define BENCH_TUNE_CANDIDATES_H

#include "adapters/strategy.h"

#include <reports/tuning.h>
#include <scenarios/trace.h>

typedef enum pb_standing {
    PB_ELIGIBLE,
    PB_DENSE, /* moves its objects, so it is only named beside the choice */
    PB_ASIDE  /* timed for comparison, and never chosen */
} pb_standing;

typedef struct pb_candidate {
    const pb_strategy *strategy;
    pb_standing standing;
} pb_candidate;

typedef struct pb_candidates {
    bool swept; /* the game updates every live object, so layout can be compared */
    pb_candidate items[RP_TYPE_TIMINGS]; /* the first is chosen unless another proves faster */
    size_t count;
} pb_candidates;

/* Where runs declare both, skipping wins, since it ends no live object. */
rp_at_cap pb_at_cap(const sc_type *type);

pb_candidates pb_candidates_for(const sc_type *type, const rp_usage *usage);

/* Leaves out those that cannot replay this part of the run, as when it cuts a bulk return. */
void pb_drop_unfit(pb_candidates *list, const sc_trace *trace);

/* The place of the first that has the trait, or `count`. */
size_t pb_candidate_with(const pb_candidates *list, uint32_t trait);

#endif
