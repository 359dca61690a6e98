/* Whether a type is worth a pool, and why. docs/tuning.md lists the verdicts. */
#ifndef BENCH_TUNE_VERDICT_H
#define BENCH_TUNE_VERDICT_H

#include "tune/candidates.h"

/* From the type's usage, its plan and its timing. A type that only a timing can decide, and has
 * none, gets RP_REASON_NOT_TIMED. A call site is never timed. */
rp_decision pb_decide(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                      const sc_type *source);

/* Puts the types in their order, and decides what the scenario's answer leads with. */
void pb_rank_types(rp_tuned_scenario *scenario);

/* For qsort: the most spawns in play first, and among call sites the most time. */
int pb_busiest_first(const rp_tuned_type *a, const rp_tuned_type *b);

rp_verdict pb_verdict_for(rp_reason reason);

/* Whether enough of its spawns could take a despawned object's place, or that is not known. */
bool pb_is_recycled(const rp_usage *usage);
bool pb_ends_in_its_frame(const rp_usage *usage);

#endif
