/* Whether a type is worth a pool, and why. docs/tuning.md lists the rules. */
#ifndef BENCH_TUNE_VERDICT_H
#define BENCH_TUNE_VERDICT_H

#include "tune/candidates.h"

/* From the type's usage, its plan and its timing. A type that only a timing can decide, and has
 * none, gets RP_REASON_NOT_TIMED. */
rp_decision pb_decide(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                      const sc_type *source);

/* Puts the types in their order, and decides what the scenario's answer leads with. */
void pb_rank_types(rp_tuned_scenario *scenario);

/* For qsort: the most spawns in play first. */
int pb_busiest_first(const rp_tuned_type *a, const rp_tuned_type *b);

/* The time a frame that a call site is likely to cost, page faults included. */
double pb_likely_us(const rp_tuned_type *type);

#endif
