#include "tune/playthrough.h"

#include "system/memory.h"

#include <stdlib.h>

static void count_play_frames(pb_playthrough *run) {
    const uint32_t frames = run->trace.frame_count;
    run->play_before = pb_alloc((size_t)frames + 1, sizeof *run->play_before);
    for (uint32_t frame = 0; frame < frames; frame++) {
        run->play_before[frame + 1] = run->play_before[frame] + !run->trace.loading[frame];
    }
}

static void sort_events_by_type(pb_playthrough *run) {
    const sc_trace *trace = &run->trace;
    run->type_start = pb_alloc((size_t)trace->type_count + 1, sizeof *run->type_start);
    uint32_t *next = pb_alloc((size_t)trace->type_count + 1, sizeof *next);
    for (uint32_t t = 0; t < trace->type_count; t++) {
        const sc_type *type = &trace->types[t];
        next[t] = run->type_start[t];
        run->type_start[t + 1] = next[t] + (uint32_t)(type->spawns + type->despawns);
    }
    run->by_type = pb_alloc((size_t)trace->event_count + 1, sizeof *run->by_type);
    for (uint32_t event = 0; event < trace->event_count; event++) {
        run->by_type[next[trace->events[event].type]++] = event;
    }
    free(next);
}

void pb_playthrough_init(pb_playthrough *run, const char *label, sc_trace *trace) {
    *run = (pb_playthrough){.label = pb_copy_text(label), .trace = *trace};
    *trace = (sc_trace){0};
    count_play_frames(run);
    sort_events_by_type(run);
    run->demands = pb_find_demands(&run->trace, NULL);
}

void pb_playthrough_destroy(pb_playthrough *run) {
    free(run->label);
    sc_trace_free(&run->trace);
    free(run->play_before);
    free(run->type_start);
    free(run->by_type);
    free(run->demands);
    *run = (pb_playthrough){0};
}

uint32_t pb_playthrough_frame_of(const pb_playthrough *run, uint32_t event, uint32_t from) {
    const uint32_t *start = run->trace.frame_start;
    uint32_t last = run->trace.frame_count - 1;
    while (start[from + 1] <= event) {
        const uint32_t middle = from + (last - from + 1) / 2;
        if (start[middle] <= event) {
            from = middle;
        } else {
            last = middle - 1;
        }
    }
    return from;
}
