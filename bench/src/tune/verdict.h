/* Whether a type is worth a pool, and why. docs/tuning.md lists the rules. */
#ifndef BENCH_TUNE_VERDICT_H
#define BENCH_TUNE_VERDICT_H

#include <reports/tuning.h>
#include <scenarios/trace.h>

/* Applies the rules that need no timing. Gives false, and a provisional `inconclusive`, if only a
 * timing can decide. */
bool pb_judge_usage(rp_tuned_type *type, sc_origin origin, double frame_seconds);

/* For a type that is still open: gives true, and `dont_pool`, for a call site that makes few calls,
 * and far fewer than the busiest open type does. */
bool pb_judge_minor_site(rp_tuned_type *type, double busiest_per_frame);

/* Decides by `saved_us`. */
void pb_judge_timing(rp_tuned_type *type);

#endif
