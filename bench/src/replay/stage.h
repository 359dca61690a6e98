/* A strategy set up to replay a plan in this process: its lanes, shelves and pools. */
#ifndef BENCH_REPLAY_STAGE_H
#define BENCH_REPLAY_STAGE_H

#include "replay/plan.h"
#include "replay/threads.h"

typedef struct pb_stage {
    const pb_plan *plan;
    const pb_strategy *strategy;
    pb_user_update *user_update; /* or NULL */
    double aged_heap_bytes;      /* resident; 0 for a fresh heap */
    pb_lane lanes[PB_MAX_LANES];
    pb_threads threads;
} pb_stage;

/* Makes the harness's side: buffers and threads, but no pool. The stage borrows the plan. */
pb_stage *pb_stage_create(const pb_plan *plan, const pb_strategy *strategy);

/* Creates the pools. `sizes` has one entry a type; without `prewarm` they start empty. */
void pb_stage_open(pb_stage *stage, const pb_pool_size *sizes, bool prewarm);

/* Destroys the pools and ends the second thread. */
void pb_stage_close(pb_stage *stage);

/* The sums of reserved_bytes and misses over the pools. */
gp_stats pb_stage_stats(const pb_stage *stage);

static inline void pb_stage_apply(pb_stage *stage, uint32_t lane, pb_span ops) {
    stage->strategy->replay->apply(&stage->lanes[lane], stage->plan->ops + ops.first, ops.count);
}

void pb_stage_receive(pb_stage *stage, uint32_t lane);

/* Inside a job, after the lane's ops of a step: waits for the other lane and takes what it sent.
 * The lanes must meet again before the next step. */
static inline void pb_stage_exchange(pb_stage *stage, uint32_t lane) {
    if (stage->plan->lane_count > 1) {
        pb_stage_receive(stage, lane);
    }
}

/* Returns what the script leaves live, and makes the next pass start like the first. */
void pb_stage_drain(pb_stage *stage, pb_script_kind script);

static inline void pb_stage_update(pb_stage *stage, uint32_t lane) {
    if (stage->user_update != NULL) {
        stage->strategy->replay->update_with(&stage->lanes[lane], stage->user_update);
    } else {
        stage->strategy->replay->update(&stage->lanes[lane]);
    }
}

#endif
