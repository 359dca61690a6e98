/* Whose time is the frame's? One thread's, and every other thread is then a worker. */
#ifndef BENCH_ANALYSIS_FRAME_THREAD_H
#define BENCH_ANALYSIS_FRAME_THREAD_H

#include <scenarios/recorded_game.h>

#define PB_NO_THREAD UINT32_MAX

/* The thread that ended the frame. PB_NO_THREAD where the recording has no frames or does not say,
 * and after its last frame. `facts` is NULL for a workload that is no recording. */
uint32_t pb_frame_thread(const sc_game_facts *facts, uint32_t frame);

/* Where the frame's thread is not known, no thread is called a worker. */
static inline bool pb_is_worker(uint32_t frame_thread, uint32_t thread) {
    return frame_thread != PB_NO_THREAD && thread != frame_thread;
}

#endif
