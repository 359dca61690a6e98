/* Does a site allocate by the frame or by the clock? A fixed tick catches up after a long frame,
 * and an audio thread makes more during one. The share is 0 for a site that allocates by the frame,
 * 1 for one that goes by the clock, and between them for one that is called from both. */
#ifndef BENCH_ANALYSIS_CLOCK_SHARE_H
#define BENCH_ANALYSIS_CLOCK_SHARE_H

#include "analysis/pace.h"

/* How many times as long the new run's mean frame is. 1 where either run is not timed. */
double pb_slowdown(const pb_parts *now, const pb_parts *before);

/* NAN where the two runs do not show it. */
double pb_clock_share(const pb_pace *now, const pb_pace *before);

#endif
