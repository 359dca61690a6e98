/* `poolbench replay`: a workload on malloc and free in this process, for `allocators` to time. */
#include "cli/commands.h"
#include "cli/workload_options.h"
#include "replay/stage.h"

#include <inttypes.h>
#include <stdio.h>

static void play_frames(void *context, uint32_t index) {
    pb_stage *stage = context;
    const pb_plan *plan = stage->plan;
    const pb_step *steps = pb_plan_steps(plan, PB_SCRIPT_FRAMES);
    for (uint32_t frame = 0; frame < plan->scripts[PB_SCRIPT_FRAMES].steps.count; frame++) {
        pb_stage_apply(stage, index, plan->runs[steps[frame].runs[index].first].ops);
        pb_stage_exchange(stage, index);
        stage->strategy->replay->update(&stage->lanes[index]);
        pb_threads_meet(&stage->threads, index);
    }
}

static pb_exit run(const pb_args *args) {
    pb_workload_request options;
    uint64_t repeat = 1;
    if (!pb_arg_workload(args, &options) || !pb_arg_integer(args, "repeat", 1, 1000000, &repeat)) {
        return PB_EXIT_USAGE;
    }
    sc_trace trace;
    if (!pb_workload_load(args->operands[0], &options, &trace)) {
        return PB_EXIT_FAILED;
    }
    pb_plan plan;
    pb_plan_compile(&trace, false, false, &plan);
    sc_trace_free(&trace);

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
    printf("%016" PRIx64 "\n", checksum);
    return PB_EXIT_OK;
}

static const pb_option option_table[] = {
    {"repeat", "N", "replay the workload this many times (default 1)", 0},
    {0},
};

const pb_command pb_replay_command = {
    .name = "replay",
    .operands = "WORKLOAD",
    .details = "Replays the workload on malloc and free, untimed, and prints the checksum of the "
               "objects that are live at its end.",
    .options = {option_table, pb_workload_option_table},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
