/* Does it leak? A leak is growth that does not slow down, in blocks or in bytes.
 *
 * A site leaks if its floors gain enough, never fall by much of that gain, and rise in several
 * steps. The first step must come by the middle of play, unless the gain is large. The time
 * since the last step is at most twice the longest between two steps. From the first step on,
 * the later half of the time gains at least half as much as the earlier half. A site that has
 * rested at its summit for REST_FACTOR times its longest earlier pause, and for a thirty-second
 * of play, is a full cache. */
#ifndef BENCH_ANALYSIS_LEAK_H
#define BENCH_ANALYSIS_LEAK_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PB_LEAK_PARTS = 16 /* a play of fewer frames shows no leak */
};

typedef struct pb_live {
    int64_t blocks, bytes;
} pb_live;

/* The least that a site held between two frames, in each part of play. Objects that come and go
 * move these floors little. */
typedef struct pb_floors {
    int64_t blocks[PB_LEAK_PARTS];
    int64_t bytes[PB_LEAK_PARTS];
} pb_floors;

bool pb_leaks(const pb_floors *floors);

/* The most that a site has held between two frames, and how it got there. It shows a cache that
 * became full too late for the floors to level off. Frames are counted in play. */
typedef struct pb_summit {
    pb_live most;
    uint32_t reached_frame;
    uint32_t longest_wait_frames; /* from one rise to the next */
    bool has_risen;
} pb_summit;

void pb_summit_add(pb_summit *summit, pb_live held, uint32_t frame);
bool pb_is_full(const pb_summit *summit, pb_live at_end, uint32_t play_frames);

#endif
