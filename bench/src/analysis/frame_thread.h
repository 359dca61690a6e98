/* Whose time is the frame's? That of the thread that ends it, and of those that it waits for,
 * such as the game's thread behind a render thread, or a job. The time of all others is workers'
 * time.
 *
 * The ending thread counts in full. So does the busiest thread that has handed it work in six of
 * the last eight frames, even if the work was ready in time. Any other that it waits for counts
 * by the length of the wait over that thread's running time. The same holds for the threads that
 * those wait for. Work that overlaps counts twice, up to the frame's length. */
#ifndef BENCH_ANALYSIS_FRAME_THREAD_H
#define BENCH_ANALYSIS_FRAME_THREAD_H

#include "analysis/frame_table.h"

#define PB_NO_THREAD UINT32_MAX

/* The thread that ended the frame. PB_NO_THREAD where the recording has no frames or does not say,
 * and after its last frame. `facts` is NULL for a workload that is no recording. */
uint32_t pb_ending_thread(const sc_game_facts *facts, uint32_t frame);

/* Start from zero. It remembers which threads have kept step in the last few frames. */
typedef struct pb_frame_threads {
    uint32_t ending;
    uint32_t frame_count; /* so far */
    struct pb_thread_part *parts;
    size_t part_count;
    struct pb_handover *handovers;
    size_t handover_count, handover_capacity;
} pb_frame_threads;

void pb_frame_threads_free(pb_frame_threads *threads);

/* Call it for every frame, in order. */
void pb_weigh_threads(pb_frame_threads *threads, const pb_frame_table *table, uint32_t ending,
                      uint64_t length_ns);

/* How much of the thread's work in that frame is the frame's, from 0 to 1. Where the ending thread
 * is not known, no thread is called a worker, so this is 1. */
double pb_thread_weight(const pb_frame_threads *threads, uint32_t thread);

#endif
