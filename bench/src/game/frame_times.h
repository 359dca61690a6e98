/* A copy's frames, from the marks that the frame clock left. */
#ifndef BENCH_GAME_FRAME_TIMES_H
#define BENCH_GAME_FRAME_TIMES_H

#include "game/scoreboard.h"

/* Processor time, of all threads, unless named otherwise. The figures of play are NAN without a
 * frame of it, and loading's time is NAN with fewer than two frames. */
typedef struct pb_frame_times {
    uint64_t count, play_count;
    bool marks_loading; /* the game called poolbench_loading() */
    double loading_seconds, play_seconds;
    double mean_seconds, mean_wall_seconds;
    double p50_us, p99_us, worst_us;
    double low_1_percent_fps; /* the rate of the slowest hundredth of the frames */
    double over_budget;       /* frames */
    double polling_seconds;   /* of play; 0 without the probe */
    bool keeps_time;          /* see pb_frames_keep_time */
    uint32_t splash_calls; /* a bit for each sc_frame_source that the loop's own took over from */
} pb_frame_times;

/* Whose marks count is decided as for a recording, by scenarios/game_frames.h. Loading is the first
 * frame, which holds the start of the process, the first `loading_frames`, and every frame in which
 * the game said that it was loading. */
pb_frame_times pb_frame_times_of(const pb_mark *marks, size_t mark_count, uint64_t loading_frames,
                                 double budget_us);

#endif
