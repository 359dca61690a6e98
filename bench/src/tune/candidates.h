/* The strategies that a type's needs allow. */
#ifndef BENCH_TUNE_CANDIDATES_H
#define BENCH_TUNE_CANDIDATES_H

#include <reports/tuning.h>
#include <scenarios/trace.h>

typedef enum pb_standing {
    PB_ELIGIBLE,
    PB_DENSE, /* moves its objects, so it is only named beside the choice */
    PB_ASIDE  /* timed for comparison, and never chosen */
} pb_standing;

typedef struct pb_candidate {
    const char *strategy;
    pb_standing standing;
} pb_candidate;

typedef struct pb_candidates {
    bool swept;       /* the game updates every live object, so layout can be compared */
    bool single_pool; /* a plain pool on one thread, for which the adaptive one can stand in */
    pb_candidate items[RP_TYPE_TIMINGS]; /* the first is chosen unless another proves faster */
    size_t count;
} pb_candidates;

pb_candidates pb_candidates_for(const sc_type *type, const rp_usage *usage);

#endif
