#include "replay/warming.h"

#include "replay/buffer.h"

#include <math.h>

/* A type's pool should hold `capacity` objects before frame `due`. */
struct pb_warming_goal {
    size_t capacity;
    uint32_t due;
};

const char *pb_warming_name(pb_warming warming) {
    static const char *const names[PB_WARMING_COUNT] = {"startup",   "none", "scene",
                                                        "staggered", "wave", "tuned"};
    return names[warming];
}

static bool follows(pb_warming warming, const sc_marker *marker) {
    return (warming == PB_WARMING_SCENE && marker->kind == SC_MARKER_SCENE) ||
           (warming == PB_WARMING_WAVE && marker->kind == SC_MARKER_WAVE);
}

bool pb_warming_applies(pb_warming warming, const sc_trace *trace) {
    for (uint32_t i = 0; i < trace->outline.marker_count; i++) {
        if (follows(warming, &trace->outline.markers[i])) {
            return true;
        }
    }
    return warming != PB_WARMING_SCENE && warming != PB_WARMING_WAVE;
}

static void set_goal(pb_warmer *warmer, uint32_t type, size_t capacity, uint32_t due) {
    warmer->goals[type] = (pb_warming_goal){capacity, due};
    if (due > warmer->busy_until) {
        warmer->busy_until = due;
    }
}

void pb_warmer_init(pb_warmer *warmer, pb_stage *stage, pb_warming warming,
                    const pb_pool_size *sizes) {
    const pb_plan *plan = stage->plan;
    *warmer = (pb_warmer){.stage = stage, .warming = warming};
    warmer->goals = pb_buffer(plan->type_count, sizeof *warmer->goals);
    uint32_t frames_a_second = (uint32_t)fmin(fmax(round(1 / plan->frame_seconds), 1), 1e6);
    for (uint32_t type = 0; warming == PB_WARMING_STAGGERED && type < plan->type_count; type++) {
        set_goal(warmer, type, sizes[type].capacity, frames_a_second);
    }
}

static void take_marker(pb_warmer *warmer, const sc_marker *marker) {
    if (marker->kind == SC_MARKER_SCENE) {
        set_goal(warmer, marker->type, marker->count, marker->frame + 1);
        return;
    }
    const pb_warming_goal *earlier = &warmer->goals[marker->type];
    size_t base = earlier->due > marker->frame ? earlier->capacity
                                               : warmer->stage->lanes[0].shelves[marker->type].live;
    set_goal(warmer, marker->type, base + marker->count,
             marker->frame + (marker->frames ? marker->frames : 1));
}

static void work_towards(pb_warmer *warmer, uint32_t type, uint32_t frame) {
    const pb_strategy *strategy = warmer->stage->strategy;
    pb_shelf *shelf = &warmer->stage->lanes[0].shelves[type];
    pb_warming_goal goal = warmer->goals[type];
    gp_stats stats = strategy->stats(&shelf->pool);
    size_t capacity = stats.live + stats.idle;
    if (capacity < goal.capacity) {
        size_t frames_left = goal.due - frame;
        size_t share = (goal.capacity - capacity + frames_left - 1) / frames_left;
        pb_loop_check(shelf, strategy->prewarm(&shelf->pool, capacity + share));
    }
}

void pb_warmer_step(pb_warmer *warmer, uint32_t frame) {
    const pb_plan *plan = warmer->stage->plan;
    while (warmer->next_marker < plan->marker_count &&
           plan->markers[warmer->next_marker].frame <= frame) {
        const sc_marker *marker = &plan->markers[warmer->next_marker++];
        if (follows(warmer->warming, marker)) {
            take_marker(warmer, marker);
        }
    }
    for (uint32_t type = 0; frame < warmer->busy_until && type < plan->type_count; type++) {
        if (frame < warmer->goals[type].due) {
            work_towards(warmer, type, frame);
        }
    }
}
