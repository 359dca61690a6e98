/* Turns the model's frames into a profile's, as they go by. Their sites have the model's numbers
 * until pb_renumber_frame_sites. */
#ifndef BENCH_PROFILE_FRAMES_H
#define BENCH_PROFILE_FRAMES_H

#include "profile/collections.h"

/* What a call is taken to cost where it was not timed. */
#define PB_UNTIMED_CALL_US 0.05

/* What else may explain a frame's length. */
typedef struct pb_frame_clues {
    double wait_us;      /* in which none of its threads ran, or was held up by the recorder */
    double core_wait_us; /* the part of that for which one of them was ready to run */
    double presenting_us;
    double untimed_calls;
} pb_frame_clues;

typedef struct pb_frame_list {
    const sc_game_facts *facts;
    const pb_model *model; /* that is being built */
    rp_profile *profile;
    uint32_t detail_frame;    /* RP_NO_INDEX for none */
    pb_frame_clues *clues;    /* for each of the profile's frames; the caller frees them */
    pb_garbage_since garbage; /* and this */
} pb_frame_list;

/* Makes room in the profile. The watcher borrows the list. */
pb_frame_watcher pb_watch_frames(pb_frame_list *list, const pb_phases *phases);

/* One frame's row, without its sites, and its clues, without the calls of the game's own heaps. */
rp_profile_frame pb_frame_row(const pb_frame *frame, bool timed);
pb_frame_clues pb_clues_of_frame(const pb_frame *frame, bool timed);

/* `ranks` has the profile's number for each of the model's sites. */
void pb_renumber_frame_sites(rp_profile *profile, const uint32_t *ranks);

#endif
