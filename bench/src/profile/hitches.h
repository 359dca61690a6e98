/* Which frames are hitches, and what each has more of than a usual frame. docs/profiling.md
 * lists the causes.
 *
 * A cause from memory replaces a busy machine as the main cause if it explains a third of the
 * extra time that was no wait for a core. */
#ifndef BENCH_PROFILE_HITCHES_H
#define BENCH_PROFILE_HITCHES_H

#include "profile/usual_frame.h"

/* What holds for all of a recording's frames. */
typedef struct pb_hitch_setting {
    double fault_us;
    rp_doubt doubt; /* that the recording leaves of any frame */
    bool workers_matter;
} pb_hitch_setting;

/* The frame's extras and its cause, without its index or its sites. */
rp_slow_frame pb_judge_frame(const rp_profile_frame *frame, const pb_frame_clues *clues,
                             const pb_usual_frame *usual, pb_hitch_setting setting);

/* Names the sites behind a judged frame, if one of its causes has sites. */
void pb_blame_sites(const rp_profile *profile, rp_slow_frame *slow);

/* Sets every frame's cause, the slowest frames and the detail's verdict. The profile has its
 * frames, its sites, its play and its coverage. */
void pb_find_hitches(rp_profile *profile, const pb_frame_clues *clues, double fault_us);

#endif
