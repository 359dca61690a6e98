#include "workload/play.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <sys/param.h>

typedef struct counter {
    const uint32_t *groups;
    pb_activity *activity;
    size_t frame_count;
} counter;

static bool count_events(void *context, uint32_t frame, const sc_event *events, size_t count) {
    const counter *counts = context;
    for (const sc_event *event = events; event < events + count; event++) {
        if (counts->groups[event->type] != PB_NO_GROUP) {
            pb_activity *now =
                &counts->activity[counts->groups[event->type] * counts->frame_count + frame];
            now->spawns += !event->despawn;
            now->despawns += event->despawn;
        }
    }
    return true;
}

pb_activity *pb_count_activity(const pb_workload *workload, const uint32_t *groups,
                               size_t group_count) {
    const size_t frames = workload->outline->frame_count;
    counter counts = {groups, sc_alloc(group_count * frames, sizeof *counts.activity), frames};
    if (!pb_workload_play(workload, count_events, &counts)) {
        free(counts.activity);
        return NULL;
    }
    return counts.activity;
}

/* For frames 0 to frame_count: the work in the play frames before each. */
static uint64_t *running_work(const sc_outline *trace, const pb_activity *frames,
                              pb_replay_cost cost) {
    uint64_t *before = sc_alloc((size_t)trace->frame_count + 1, sizeof *before);
    uint64_t live = 0;
    for (uint32_t frame = 0; frame < trace->frame_count; frame++) {
        const pb_activity now = frames[frame];
        const uint64_t work =
            cost.per_frame + cost.per_event * ((uint64_t)now.spawns + now.despawns);
        live = live + now.spawns - now.despawns;
        before[frame + 1] =
            before[frame] + (trace->loading[frame] ? 0 : work + live * cost.per_live_object);
    }
    return before;
}

/* The first frame by whose end the total is reached. */
static uint32_t frame_reaching(const sc_outline *trace, const uint64_t *before, uint64_t total) {
    uint32_t frame = 0;
    while (frame + 1 < trace->frame_count && before[frame + 1] < total) {
        frame++;
    }
    return frame;
}

pb_stretch pb_middle_of_play(const sc_outline *trace, const pb_activity *frames,
                             pb_replay_cost cost, uint64_t most_work) {
    uint64_t *events = running_work(trace, frames, (pb_replay_cost){.per_event = 1});
    uint64_t *work = running_work(trace, frames, cost);
    const uint64_t half = events[trace->frame_count] / 2;
    const uint32_t middle = frame_reaching(trace, events, half);
    const uint64_t centre = work[middle] + (half - events[middle]) * cost.per_event;

    pb_stretch stretch = {.all_work = work[trace->frame_count]};
    const uint64_t wanted = MIN(most_work, stretch.all_work);
    const uint64_t skipped = MIN(centre - MIN(centre, wanted / 2), stretch.all_work - wanted);
    stretch.first = frame_reaching(trace, work, skipped + 1);
    stretch.end = MAX(stretch.first, frame_reaching(trace, work, skipped + wanted)) + 1;
    stretch.work = work[stretch.end] - work[stretch.first];
    free(events);
    free(work);
    return stretch;
}
