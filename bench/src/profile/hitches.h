/* What a usual frame of play looks like, and what each slow one has more of. docs/profiling.md
 * states the rules. */
#ifndef BENCH_PROFILE_HITCHES_H
#define BENCH_PROFILE_HITCHES_H

#include "profile/frames.h"

/* Each figure is a median of its own, and NAN where the frames lack it. */
typedef struct pb_usual_frame {
    double frame_us, allocator_us, worker_us, faults, calls, wait_us, presenting_us;
    double least_hitch_us; /* above frame_us */
} pb_usual_frame;

/* `count` is at least 1. */
pb_usual_frame pb_find_usual_frame(const rp_profile_frame *frames, const pb_frame_waits *waits,
                                   size_t count);

/* The frame's extras and its cause, without its index or its sites. */
rp_slow_frame pb_judge_frame(const rp_profile_frame *frame, const pb_frame_waits *waits,
                             const pb_usual_frame *usual, double fault_us);

/* Names the sites behind a judged frame, if its cause is one that has sites. */
void pb_blame_sites(const rp_profile *profile, rp_slow_frame *slow);

/* Sets every frame's cause, the slowest frames and the detail's verdict. The profile has its
 * frames, its sites and its play. */
void pb_find_hitches(rp_profile *profile, const pb_frame_waits *waits, double fault_us);

#endif
