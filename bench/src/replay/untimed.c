#include "replay/untimed.h"

#include "replay/stage.h"

static void play_frames(void *context, uint32_t index) {
    pb_stage *stage = context;
    const pb_plan *plan = stage->plan;
    const pb_step *steps = pb_plan_steps(plan, PB_SCRIPT_FRAMES);
    for (uint32_t frame = 0; frame < plan->scripts[PB_SCRIPT_FRAMES].steps.count; frame++) {
        pb_stage_apply(stage, index, plan->runs[steps[frame].runs[index].first].ops);
        pb_stage_exchange(stage, index);
        pb_stage_update(stage, index);
        pb_threads_meet(&stage->threads, index);
    }
}

uint64_t pb_replay_untimed(sc_trace *trace, uint64_t repeat) {
    pb_plan plan;
    pb_plan_compile(trace, false, false, &plan);
    sc_trace_free(trace);

    pb_stage *stage = pb_stage_create(&plan, &pb_malloc_strategy);
    uint64_t checksum = 0;
    for (uint64_t pass = 0; pass < repeat; pass++) {
        pb_threads_run(&stage->threads, play_frames, stage);
        for (uint32_t lane = 0; pass == 0 && lane < plan.lane_count; lane++) {
            checksum += stage->strategy->replay->sum(&stage->lanes[lane]);
        }
        pb_stage_drain(stage, PB_SCRIPT_FRAMES);
    }
    pb_stage_close(stage);
    pb_plan_free(&plan);
    return checksum;
}
