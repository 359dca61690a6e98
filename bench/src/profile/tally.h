/* What one play through a recording adds up, and the steps that turn it into a profile. Its memory
 * follows the stacks and the frames, never the events. */
#ifndef BENCH_PROFILE_TALLY_H
#define BENCH_PROFILE_TALLY_H

#include "profile/profile.h"

#include <scenarios/recorded_game.h>

enum {
    PB_GROWTH_PARTS = 4
};

/* Of one distinct stack. */
typedef struct pb_origin {
    uint32_t site; /* RP_NO_INDEX until it is used */
    rp_heap_use all, play;
} pb_origin;

/* What a site needs beside its rp_site. */
typedef struct pb_site_state {
    rp_frame_site now; /* in the current frame */
    bool touched;
    int64_t live_bytes, live_blocks;
    int64_t bytes_at[PB_GROWTH_PARTS + 1]; /* the start of play, and the end of each part of it */
    int64_t blocks_at_start;
} pb_site_state;

/* What a frame's own thread did beside its rp_profile_frame. */
typedef struct pb_frame_usage {
    double wait_us; /* neither running nor held up by the recorder */
    double presenting_us;
    bool preempted; /* and never gave up its core */
} pb_frame_usage;

typedef struct pb_tally {
    sc_recorded_game *game;
    const sc_game_facts *facts;
    const sc_outline *outline;
    rp_profile *profile;
    uint32_t first, end;           /* the frames, or slices, that the profile covers */
    uint32_t play_first, play_end; /* and those of play among them */

    pb_origin *origins;
    uint64_t *request_allocations;
    pb_site_state *states;
    pb_frame_usage *usage; /* for each of the profile's frames */
    /* By the game's places, and one more than the profile's index of that place or site. */
    uint32_t *place_numbers, *site_numbers;
    size_t place_number_count, site_number_count;
    double cpu_us, recorder_us, faults; /* of the whole process, in play */
} pb_tally;

/* places.c: these add what they do not find. */
uint32_t pb_tally_place(pb_tally *tally, uint32_t game_place);
uint32_t pb_tally_site(pb_tally *tally, uint32_t origin);

/* tally.c: `detail_frame` is RP_NO_INDEX for none. Gives false after reporting. */
bool pb_tally_play(pb_tally *tally, uint32_t detail_frame);

/* frames.c, calls.c and sites.c, to be called in this order. The last renumbers the sites. */
void pb_judge_frames(pb_tally *tally);
void pb_trace_calls(pb_tally *tally);
void pb_rank_sites(pb_tally *tally);

/* For qsort: the costliest rp_frame_site first. */
int pb_by_frame_cost(const void *left, const void *right);

/* Puts an item in its place in a full-sized array of those with the most of `member`. */
#define PB_KEEP_MOST(array, count, item, member)                                                   \
    do {                                                                                           \
        size_t place_ = (count);                                                                   \
        (count) += (count) < SC_COUNT(array);                                                      \
        for (; place_ > 0 && (array)[place_ - 1].member < (item).member; place_--) {               \
            if (place_ < SC_COUNT(array)) {                                                        \
                (array)[place_] = (array)[place_ - 1];                                             \
            }                                                                                      \
        }                                                                                          \
        if (place_ < SC_COUNT(array)) {                                                            \
            (array)[place_] = (item);                                                              \
        }                                                                                          \
    } while (0)

static inline void pb_use_add(rp_heap_use *sum, rp_heap_use more) {
    sum->allocations += more.allocations;
    sum->frees += more.frees;
    sum->allocated_bytes += more.allocated_bytes;
    sum->allocator_us += more.allocator_us;
}

#endif
