#include "sizing/demand.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <sys/param.h>

enum {
    THREADS = 2, /* of a trace that replays in parallel */
    /* The concurrent pool's batch is a quarter of its capacity, within these. */
    LEAST_BATCH = 4,
    MOST_BATCH = 512
};

/* The objects that one thread got. */
typedef struct holding {
    uint32_t live;
    uint32_t peak;
    uint32_t leaving; /* returned by the other thread in this frame, so perhaps at its very end */
} holding;

typedef struct meter {
    holding by_thread[THREADS];
    uint8_t *owners; /* by slot; NULL unless real threads share the type */
    uint32_t frame;
} meter;

static void count_shared(meter *type, sc_event event, uint32_t frame) {
    for (size_t thread = 0; type->frame != frame && thread < THREADS; thread++) {
        type->by_thread[thread].live -= type->by_thread[thread].leaving;
        type->by_thread[thread].leaving = 0;
    }
    type->frame = frame;
    const uint8_t thread = event.thread % THREADS;
    if (!event.despawn) {
        type->owners[event.slot] = thread;
        type->by_thread[thread].live++;
    } else if (type->owners[event.slot] == thread) {
        type->by_thread[thread].live--;
    } else {
        type->by_thread[type->owners[event.slot]].leaving++;
    }
}

static uint32_t demand_after(meter *type, sc_event event, uint32_t frame) {
    if (type->owners != NULL) {
        count_shared(type, event, frame);
    } else {
        type->by_thread[0].live += event.despawn ? UINT32_MAX : 1;
    }
    uint32_t peaks = 0;
    for (holding *held = type->by_thread; held < type->by_thread + THREADS; held++) {
        held->peak = held->live > held->peak ? held->live : held->peak;
        peaks += held->peak;
    }
    if (type->owners == NULL) {
        return peaks;
    }
    const uint32_t batch = peaks / 3 + 1;
    return peaks + MIN(MAX(batch, LEAST_BATCH), MOST_BATCH);
}

static bool is_shared(const sc_outline *outline, const sc_type *type) {
    /* A pool with a cap has no caches, and can hold no more anyway. */
    return outline->parallel && (type->traits & SC_TRAIT_CROSSES_THREADS) != 0 && type->cap == 0;
}

typedef struct survey {
    const uint32_t *limits;
    pb_demand *demands;
    meter *meters;
} survey;

static bool follow(void *context, uint32_t frame, const sc_event *events, size_t count) {
    const survey *state = context;
    for (const sc_event *event = events; event < events + count; event++) {
        pb_demand *demand = &state->demands[event->type];
        if (state->limits != NULL && demand->objects <= state->limits[event->type]) {
            demand->first_frame_over = frame;
        }
        demand->objects = demand_after(&state->meters[event->type], *event, frame);
    }
    return true;
}

pb_demand *pb_find_demands(const pb_workload *workload, const uint32_t *limits) {
    const sc_outline *outline = workload->outline;
    survey state = {limits, sc_alloc(outline->type_count, sizeof *state.demands),
                    sc_alloc(outline->type_count, sizeof *state.meters)};
    const bool needs_events = limits != NULL || outline->parallel;
    for (uint32_t t = 0; t < outline->type_count; t++) {
        state.demands[t].objects = needs_events ? 0 : outline->types[t].peak_live;
        if (is_shared(outline, &outline->types[t])) {
            state.meters[t].owners = sc_alloc(outline->types[t].peak_live, 1);
        }
    }
    if (needs_events && !pb_workload_play(workload, follow, &state)) {
        free(state.demands);
        state.demands = NULL;
    }
    for (uint32_t t = 0; t < outline->type_count; t++) {
        free(state.meters[t].owners);
    }
    free(state.meters);
    return state.demands;
}
