#include "tune/history.h"

#include "system/memory.h"

#include <stdlib.h>

typedef struct birth {
    uint32_t frame;
    uint32_t thread;
} birth;

static pb_active_frame *enter_frame(pb_history *history, uint32_t frame) {
    uint32_t live = 0;
    if (history->frame_count > 0) {
        pb_active_frame *last = &history->frames[history->frame_count - 1];
        if (last->frame == frame) {
            return last;
        }
        live = last->final_live;
    }
    pb_active_frame *next = &history->frames[history->frame_count++];
    *next = (pb_active_frame){.frame = frame, .highest_live = live, .final_live = live};
    return next;
}

void pb_history_init(pb_history *history, const pb_playthrough *run, uint32_t type,
                     pb_distribution *lifetimes) {
    const sc_trace *trace = &run->trace;
    const uint32_t first = run->type_start[type];
    const uint32_t end = run->type_start[type + 1];
    const size_t most_frames = end - first < trace->frame_count ? end - first : trace->frame_count;
    *history = (pb_history){.frames = pb_alloc(most_frames + 1, sizeof *history->frames)};
    birth *births = pb_alloc((size_t)trace->types[type].peak_live + 1, sizeof *births);

    uint32_t frame = 0;
    uint32_t peak_live = 0;
    for (uint32_t i = first; i < end; i++) {
        const sc_event event = trace->events[run->by_type[i]];
        frame = pb_playthrough_frame_of(run, run->by_type[i], frame);
        pb_active_frame *now = enter_frame(history, frame);
        birth *born = &births[event.slot];
        history->several_threads |= event.thread != trace->events[run->by_type[first]].thread;
        if (event.despawn) {
            now->final_live--;
            history->changes_thread |= born->thread != event.thread;
            if (pb_is_play_frame(run, born->frame)) {
                pb_distribution_add(lifetimes, frame - born->frame, 1);
                history->same_frame_despawns += frame == born->frame;
            }
            continue;
        }
        *born = (birth){frame, event.thread};
        if (pb_is_play_frame(run, frame)) {
            history->play_spawns++;
            history->reuses += now->final_live < peak_live;
        }
        now->spawns++;
        now->final_live++;
        if (now->final_live > now->highest_live) {
            now->highest_live = now->final_live;
            peak_live = now->final_live > peak_live ? now->final_live : peak_live;
        }
    }
    free(births);
}

void pb_history_destroy(pb_history *history) {
    free(history->frames);
}
