/* When pools are made ready, if not at start-up. The work falls inside the frames' time. */
#ifndef BENCH_REPLAY_WARMING_H
#define BENCH_REPLAY_WARMING_H

#include "replay/stage.h"

typedef enum pb_warming {
    PB_WARMING_STARTUP,   /* to the starting sizes, before the first frame */
    PB_WARMING_NONE,      /* never: pools grow on demand */
    PB_WARMING_SCENE,     /* to each scene's needs, in the frame that loads it */
    PB_WARMING_STAGGERED, /* to the starting sizes, evenly over the first second */
    PB_WARMING_WAVE,      /* by each wave's shortfall, evenly over its countdown */
    PB_WARMING_TUNED,     /* before the first frame, to the sizes that tune would give */
    PB_WARMING_COUNT
} pb_warming;

static inline bool pb_warms_at_startup(pb_warming warming) {
    return warming == PB_WARMING_STARTUP || warming == PB_WARMING_TUNED;
}

const char *pb_warming_name(pb_warming warming);

/* Whether the trace has the markers that this way of warming follows. */
bool pb_warming_applies(pb_warming warming, const sc_trace *trace);

typedef struct pb_warming_goal pb_warming_goal;

typedef struct pb_warmer {
    pb_stage *stage;
    pb_warming warming;
    uint32_t next_marker;
    uint32_t busy_until; /* no goal reaches this frame */
    pb_warming_goal *goals;
} pb_warmer;

void pb_warmer_init(pb_warmer *warmer, pb_stage *stage, pb_warming warming,
                    const pb_pool_size *sizes);

/* Call at the start of each frame in turn, on lane 0. */
void pb_warmer_step(pb_warmer *warmer, uint32_t frame);

#endif
