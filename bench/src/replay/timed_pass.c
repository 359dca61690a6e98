#include "replay/timed_pass.h"

#include "replay/conditions.h"
#include "system/clock.h"

enum {
    CLOCK_BATCHES = 5,
    CLOCK_READS = 32
};

typedef struct turn {
    pb_timed_pass *pass;
    pb_span steps;
    uint64_t sums[PB_MAX_LANES];
} turn;

/* Measured in each turn, since the processor's speed drifts. */
static float clock_cost_ns(void) {
    int64_t least = INT64_MAX;
    for (int batch = 0; batch < CLOCK_BATCHES; batch++) {
        int64_t start = pb_now_ns();
        int64_t end = start;
        for (int i = 0; i < CLOCK_READS; i++) {
            end = pb_now_ns();
        }
        least = end - start < least ? end - start : least;
    }
    return (float)least / CLOCK_READS;
}

/* Carries the overshoot from frame to frame, so that the share is exact for short frames too. */
static int64_t plant_slowdown(pb_timed_pass *pass, int64_t start, int64_t end) {
    pass->planted_debt_ns += (double)(end - start) * pass->planted_slowdown;
    int64_t now = end;
    while ((double)(now - end) < pass->planted_debt_ns) {
        now = pb_now_ns();
    }
    /* A pre-emption in the wait must not excuse the frames after it. */
    double debt_ns = pass->planted_debt_ns - (double)(now - end);
    pass->planted_debt_ns = debt_ns < -200 ? -200 : debt_ns;
    return now;
}

static void play_frames(pb_timed_pass *pass, pb_span span, uint32_t index, float clock_ns) {
    pb_stage *stage = pass->stage;
    const pb_plan *plan = stage->plan;
    const pb_step *steps = pb_plan_steps(plan, PB_SCRIPT_FRAMES);
    int64_t start = pb_now_ns();
    for (uint32_t frame = span.first; frame < span.first + span.count; frame++) {
        if (pass->evict_bytes) {
            pb_evict_cache(pass->evict_buffer, pass->evict_bytes);
            pb_threads_meet(&stage->threads, index);
            start = pb_now_ns();
        }
        if (pass->warmer) {
            pb_warmer_step(pass->warmer, frame);
        }
        pb_stage_apply(stage, index, plan->runs[steps[frame].runs[index].first].ops);
        pb_stage_exchange(stage, index);
        int64_t middle = pb_now_ns();
        if (!plan->skips_updates) {
            pb_stage_update(stage, index);
        }
        pb_threads_meet(&stage->threads, index);
        int64_t end = pb_now_ns();
        float update_ns = (float)(end - middle) - clock_ns;
        if (pass->planted_slowdown > 0) {
            end = index == 0 ? plant_slowdown(pass, start, end) : end;
            pb_threads_meet(&stage->threads, index);
        }
        pass->samples[index][frame] = (pb_sample){(float)(end - start) - update_ns, update_ns};
        start = end;
    }
}

static void play_runs(pb_timed_pass *pass, pb_span span, uint32_t index, float clock_ns) {
    pb_stage *stage = pass->stage;
    const pb_plan *plan = stage->plan;
    const pb_step *steps = pb_plan_steps(plan, pass->script);
    for (uint32_t step = span.first; step < span.first + span.count; step++) {
        float ns[2] = {0, 0};
        const pb_run *run = plan->runs + steps[step].runs[index].first;
        const pb_run *end_run = run + steps[step].runs[index].count;
        if (pass->evict_bytes) {
            pb_evict_cache(pass->evict_buffer, pass->evict_bytes);
            pb_threads_meet(&stage->threads, index);
        }
        int64_t start = pb_now_ns();
        for (; run < end_run && run->ops.count > 0; run++) {
            pb_stage_apply(stage, index, run->ops);
            int64_t end = pb_now_ns();
            ns[run->returns] += (float)(end - start) - clock_ns;
            start = end;
        }
        pass->samples[index][step] = (pb_sample){ns[0], ns[1]};
        pb_stage_exchange(stage, index);
        pb_threads_meet(&stage->threads, index);
    }
}

static void play_lane(void *context, uint32_t lane) {
    turn *job = context;
    pb_stage *stage = job->pass->stage;
    job->sums[lane] = stage->strategy->replay->sum(&stage->lanes[lane]);
    float clock_ns = clock_cost_ns();
    /* Twice, so that neither lane is still waking from the first wait. */
    pb_threads_meet(&stage->threads, lane);
    pb_threads_meet(&stage->threads, lane);
    if (job->pass->script == PB_SCRIPT_FRAMES) {
        play_frames(job->pass, job->steps, lane, clock_ns);
    } else {
        play_runs(job->pass, job->steps, lane, clock_ns);
    }
}

uint64_t pb_timed_pass_turn(pb_timed_pass *pass, pb_span steps) {
    turn job = {.pass = pass, .steps = steps};
    pb_threads_run(&pass->stage->threads, play_lane, &job);
    /* A frame takes as long as its slower lane, but operations cost what both lanes spent. */
    if (pass->stage->plan->lane_count > 1 && pass->script != PB_SCRIPT_FRAMES) {
        for (uint32_t step = steps.first; step < steps.first + steps.count; step++) {
            pass->samples[0][step].first_ns += pass->samples[1][step].first_ns;
            pass->samples[0][step].second_ns += pass->samples[1][step].second_ns;
        }
    }
    return job.sums[0] + job.sums[1];
}
