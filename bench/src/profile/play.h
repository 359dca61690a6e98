/* A profile's figures for play as a whole. */
#ifndef BENCH_PROFILE_PLAY_H
#define BENCH_PROFILE_PLAY_H

#include "analysis/model.h"

/* The figures that come from the frames of play, which are all NAN if there are none. */
rp_play pb_describe_frames(const rp_profile_frame *frames, size_t count);

/* Sets the profile's play and its totals. It has its frames. */
void pb_describe_play(const pb_model *model, rp_profile *profile);

#endif
