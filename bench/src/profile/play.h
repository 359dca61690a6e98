/* A profile's figures for play as a whole. */
#ifndef BENCH_PROFILE_PLAY_H
#define BENCH_PROFILE_PLAY_H

#include "analysis/model.h"

/* The figures that come from the frames of play, which are all NAN if there are none. */
rp_play pb_describe_frames(const rp_profile_frame *frames, size_t count);

/* All threads' time in the allocator over the process's, without the recorder's. NAN where the
 * clocks disagree, as they may in a very short run. */
double pb_share_of_cpu_time(double allocator_us, double cpu_us, double recorder_us);

/* Sets the profile's play and its totals. It has its frames. */
void pb_describe_play(const pb_model *model, rp_profile *profile);

#endif
