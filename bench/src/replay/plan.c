#include "replay/plan.h"

#include "replay/emitter.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

enum {
    EVENTS_STEP_EVENTS = 4096,
    /* Quieter frames are grouped together: a few operations cannot be told from the clock. */
    GROUPED_STEP_EVENTS = 64,
    /* Filling this much of a new object takes about as long as an event. */
    BYTES_AN_EVENT = 512
};

/* Rough costs, which only decide how many steps make a turn. */
static const float STEP_NS = 100;
static const float EVENT_NS = 12;
static const float UPDATE_NS = 2.5F;

/* The work of some frames, in events. A large object counts as many: otherwise a turn would last
 * for seconds, and grouping would hold far more memory at once than the game does. */
static uint64_t work_in(const sc_trace *trace, uint32_t frame, uint32_t end) {
    uint64_t work = 0;
    for (uint32_t i = trace->frame_start[frame]; i < trace->frame_start[end]; i++) {
        sc_event event = trace->events[i];
        work += 1 + (event.despawn ? 0 : trace->outline.types[event.type].size / BYTES_AN_EVENT);
    }
    return work;
}

/* Where a step that starts at `frame` ends. Two lanes meet after every frame. */
static uint32_t step_end(const sc_trace *trace, const bool *loading, uint32_t frame,
                         uint32_t min_work) {
    uint32_t end = frame + 1;
    uint64_t work = work_in(trace, frame, end);
    for (; !trace->outline.parallel && end < trace->outline.frame_count &&
           loading[end] == loading[frame] && work < min_work;
         end++) {
        work += work_in(trace, end, end + 1);
    }
    return end;
}

static pb_step *add_step(pb_plan *plan, pb_script_kind script, uint64_t work, bool loading) {
    if (plan->scripts[script].steps.count++ == 0) {
        plan->scripts[script].steps.first = plan->step_count;
    }
    pb_step *step = &plan->steps[plan->step_count++];
    *step = (pb_step){.cost_ns = STEP_NS + EVENT_NS * (float)work, .loading = loading};
    return step;
}

static void compile_frames(pb_emitter *emitter, const bool *loading) {
    const sc_trace *trace = emitter->trace;
    pb_plan *plan = emitter->plan;
    int64_t peak_bytes = 0;
    for (uint32_t frame = 0; frame < trace->outline.frame_count; frame++) {
        int64_t bytes = emitter->live_bytes;
        uint32_t begin = trace->frame_start[frame];
        uint32_t end = trace->frame_start[frame + 1];
        pb_step *step =
            add_step(plan, PB_SCRIPT_FRAMES, work_in(trace, frame, frame + 1), loading[frame]);
        pb_emit_reserve_sent(emitter, begin, end);
        for (uint32_t lane = 0; lane < plan->lane_count; lane++) {
            step->runs[lane] = (pb_span){plan->run_count, 1};
            bytes += pb_emit_run(emitter, begin, end, lane, PB_EMIT_ALL);
        }
        if (bytes > peak_bytes) {
            peak_bytes = bytes;
            plan->peak_frame = frame;
        }
        if (!plan->skips_updates) {
            step->cost_ns += UPDATE_NS * (float)emitter->live + (float)plan->type_count * 5;
        }
    }
    pb_emit_drain(emitter, &plan->scripts[PB_SCRIPT_FRAMES]);
}

/* Reuses the frames' ops, which lie end to end when there is one lane. */
static void compile_events(pb_emitter *emitter, const bool *loading) {
    const sc_trace *trace = emitter->trace;
    pb_plan *plan = emitter->plan;
    const pb_step *frames = pb_plan_steps(plan, PB_SCRIPT_FRAMES);
    for (uint32_t frame = 0, end; frame < trace->outline.frame_count; frame = end) {
        end = step_end(trace, loading, frame, EVENTS_STEP_EVENTS);
        pb_step *step =
            add_step(plan, PB_SCRIPT_EVENTS, work_in(trace, frame, end), loading[frame]);
        for (uint32_t lane = 0; lane < plan->lane_count; lane++) {
            pb_span first = plan->runs[frames[frame].runs[lane].first].ops;
            pb_span last = plan->runs[frames[end - 1].runs[lane].first].ops;
            step->runs[lane] = (pb_span){plan->run_count, 1};
            pb_emit_add_run(emitter,
                            (pb_run){.ops = {first.first, last.first + last.count - first.first}});
        }
    }
    memcpy(plan->scripts[PB_SCRIPT_EVENTS].drain, plan->scripts[PB_SCRIPT_FRAMES].drain,
           sizeof plan->scripts[0].drain);
}

/* Older objects go back first, so that grouping adds only the short-lived ones to the peak. A bulk
 * return keeps its place: what was got after it must not be returned with it. */
static void group(pb_emitter *emitter, uint32_t begin, uint32_t end, uint32_t lane) {
    while (begin < end) {
        uint32_t cut = pb_emit_next_cut(emitter, begin, end, lane);
        pb_emit_run(emitter, begin, cut, lane, PB_EMIT_OLD_RETURNS);
        pb_emit_run(emitter, begin, cut, lane, PB_EMIT_GETS);
        pb_emit_run(emitter, begin, cut, lane, PB_EMIT_NEW_RETURNS);
        begin = cut;
    }
}

static void compile_grouped(pb_emitter *emitter, const bool *loading) {
    const sc_trace *trace = emitter->trace;
    pb_plan *plan = emitter->plan;
    for (uint32_t frame = 0, next; frame < trace->outline.frame_count; frame = next) {
        next = step_end(trace, loading, frame, GROUPED_STEP_EVENTS);
        uint32_t begin = trace->frame_start[frame];
        uint32_t end = trace->frame_start[next];
        pb_step *step =
            add_step(plan, PB_SCRIPT_GROUPED, work_in(trace, frame, next), loading[frame]);
        pb_emit_reserve_sent(emitter, begin, end);
        for (uint32_t lane = 0; lane < plan->lane_count; lane++) {
            step->runs[lane].first = plan->run_count;
            group(emitter, begin, end, lane);
            step->runs[lane].count = plan->run_count - step->runs[lane].first;
        }
    }
    pb_emit_drain(emitter, &plan->scripts[PB_SCRIPT_GROUPED]);
}

void pb_plan_compile(const sc_trace *trace, bool grouped, bool skip_updates, pb_plan *plan) {
    *plan = (pb_plan){
        .lane_count = trace->outline.parallel ? PB_MAX_LANES : 1,
        .skips_updates = skip_updates,
        .frame_seconds = trace->outline.frame_seconds,
        .type_count = trace->outline.type_count,
        .types = sc_alloc(trace->outline.type_count, sizeof *plan->types),
        .steps =
            sc_alloc((size_t)trace->outline.frame_count * PB_SCRIPT_COUNT, sizeof *plan->steps),
        .marker_count = trace->outline.marker_count,
        .markers = sc_alloc(trace->outline.marker_count, sizeof *plan->markers),
    };
    for (uint32_t i = 0; i < trace->outline.marker_count; i++) {
        plan->markers[i] = trace->outline.markers[i];
    }

    pb_emitter emitter;
    pb_emit_start(&emitter, trace, plan);
    compile_frames(&emitter, trace->outline.loading);
    compile_events(&emitter, trace->outline.loading);
    if (grouped) {
        compile_grouped(&emitter, trace->outline.loading);
    }
    pb_emit_finish(&emitter);
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        plan->types[type].stable = sc_type_is_stable(&trace->outline.types[type]);
    }
}

void pb_plan_free(pb_plan *plan) {
    free(plan->types);
    free(plan->ops);
    free(plan->runs);
    free(plan->steps);
    free(plan->markers);
    *plan = (pb_plan){0};
}
