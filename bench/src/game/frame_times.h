/* A copy's frames, from the marks that the frame clock left. */
#ifndef BENCH_GAME_FRAME_TIMES_H
#define BENCH_GAME_FRAME_TIMES_H

#include "game/scoreboard.h"

/* Processor time, of all threads. Loading ends with the first frame, and play lies between the
 * first and the last. All but the count are NAN with fewer than two frames. */
typedef struct pb_frame_times {
    uint64_t count;
    double loading_seconds, play_seconds;
    double mean_seconds, p50_us, p99_us;
    double low_1_percent_fps; /* the rate of the slowest hundredth of the frames */
} pb_frame_times;

/* Whose marks count is decided as for a recording, by scenarios/game_frames.h. */
pb_frame_times pb_frame_times_of(const pb_mark *marks, size_t mark_count);

#endif
