/* A stretch of a trace's play that stands for the whole. */
#ifndef BENCH_WORKLOAD_PLAY_H
#define BENCH_WORKLOAD_PLAY_H

#include <scenarios/trace.h>

/* What replaying a play frame costs, in any unit. */
typedef struct pb_work {
    uint64_t per_frame, per_event, per_live_object;
} pb_work;

typedef struct pb_stretch {
    uint32_t first, end;
    uint64_t work, all_work;
} pb_stretch;

/* All of play, or whole frames with about `most_work` around the middle of its events. */
pb_stretch pb_middle_of_play(const sc_trace *trace, pb_work cost, uint64_t most_work);

#endif
