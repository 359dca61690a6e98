/* One type in one run, frame by frame. Only the frames in which it has events are listed, so that
 * thousands of rare types cost no more than their events. */
#ifndef BENCH_TUNE_HISTORY_H
#define BENCH_TUNE_HISTORY_H

#include "tune/distribution.h"
#include "tune/playthrough.h"

typedef struct pb_active_frame {
    uint32_t frame;
    uint32_t spawns;
    uint32_t highest_live; /* at any moment of the frame */
    uint32_t final_live;   /* and so in the frames up to the next listed one */
} pb_active_frame;

typedef struct pb_history {
    pb_active_frame *frames;
    size_t frame_count;
    /* These three count the objects that were spawned in play. */
    uint64_t play_spawns;
    uint64_t reuses; /* spawned while fewer were live than at some earlier time */
    uint64_t same_frame_despawns;
    bool several_threads;
    bool changes_thread;
} pb_history;

/* Adds the lifetime, in frames, of each object that was spawned in play and despawned. */
void pb_history_init(pb_history *history, const pb_playthrough *run, uint32_t type,
                     pb_distribution *lifetimes);
void pb_history_destroy(pb_history *history);

#endif
