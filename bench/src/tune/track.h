/* One type through one run, frame by frame. Only the frames in which it has events cost anything,
 * and only its last second is kept. */
#ifndef BENCH_TUNE_TRACK_H
#define BENCH_TUNE_TRACK_H

#include "tune/distribution.h"
#include "tune/study.h"

#include <reports/tuning.h>

/* One type's sums over all runs. */
typedef struct pb_type_sums {
    rp_usage usage;
    pb_distribution live;
    pb_distribution lifetimes;
    double updates;
    double steady_seconds;
    uint64_t steady_spawns;
    uint64_t busiest_spawns;
    uint64_t reuses;
    uint64_t same_frame_despawns;
    uint64_t bulk_despawns;
    uint64_t play_frames; /* of the runs that could have shown it */
    bool out_of_order, announced;
    uint32_t windows;
    uint32_t quiet_windows;  /* whose peak is under a quarter of the type's */
    uint32_t rising_windows; /* whose peak is above the one before */
} pb_type_sums;

typedef struct pb_track pb_track;

/* `peak_live` is the type's in this run. */
pb_track *pb_track_begin(pb_type_sums *total, const pb_playthrough *run, uint32_t peak_live);

/* Gives the type's spawns so far in that frame. */
uint32_t pb_track_event(pb_track *track, uint32_t frame, sc_event event);

/* Frees the track, and gives the run's spawns in play. */
uint64_t pb_track_end(pb_track *track);

#endif
