/* Turns the model's frames into a profile's, as they go by. Their sites have the model's numbers
 * until pb_renumber_frame_sites. */
#ifndef BENCH_PROFILE_FRAMES_H
#define BENCH_PROFILE_FRAMES_H

#include "analysis/model.h"

/* What a frame's thread did beside running. */
typedef struct pb_frame_waits {
    double wait_us; /* neither running nor held up by the recorder */
    double presenting_us;
    bool preempted; /* and it never gave up its core */
} pb_frame_waits;

typedef struct pb_frame_list {
    const sc_game_facts *facts;
    rp_profile *profile;
    uint32_t detail_frame; /* RP_NO_INDEX for none */
    pb_frame_waits *waits; /* for each of the profile's frames; the caller frees them */
} pb_frame_list;

/* Makes room in the profile. The watcher borrows the list. */
pb_frame_watcher pb_watch_frames(pb_frame_list *list, const pb_phases *phases);

/* One frame's row, without its sites, and its waits. `length_us` is by the recording's clock. */
rp_profile_frame pb_frame_row(const pb_frame *frame, double length_us, bool timed);
pb_frame_waits pb_waits_of_frame(const pb_frame *frame, double length_us, bool timed);

/* `ranks` has the profile's number for each of the model's sites. */
void pb_renumber_frame_sites(rp_profile *profile, const uint32_t *ranks);

#endif
