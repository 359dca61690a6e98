/* What a usual frame looks like at some point of play. A game's scenes differ, so a frame is
 * compared with those around it. */
#ifndef BENCH_PROFILE_USUAL_FRAME_H
#define BENCH_PROFILE_USUAL_FRAME_H

#include "profile/frames.h"

enum {
    PB_FRAMES_ALIKE = 32, /* that share one usual frame */
    PB_FRAMES_AROUND = 96 /* from which it is found */
};

/* Each figure is a median of its own, and NAN where the frames lack it. */
typedef struct pb_usual_frame {
    double frame_us, allocator_us, worker_us, faults, worker_faults, pause_us;
    double untimed_calls, wait_us, core_wait_us, presenting_us;
    /* These are above frame_us. The second ignores how much the frames' waits vary, which is all
     * that a busy machine changes. */
    double least_hitch_us, least_work_hitch_us;
} pb_usual_frame;

/* `count` is at least 1. */
pb_usual_frame pb_find_usual_frame(const rp_profile_frame *frames, const pb_frame_clues *clues,
                                   size_t count);

/* For the PB_FRAMES_ALIKE frames from `first` on. It is that of the frames before or after them,
 * whichever is slower, so that the edge of a slow scene is no hitch. */
pb_usual_frame pb_find_usual_frame_near(const rp_profile_frame *frames, const pb_frame_clues *clues,
                                        size_t count, size_t first);

#endif
