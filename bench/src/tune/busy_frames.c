#include "tune/busy_frames.h"

#include "system/memory.h"

#include <stdlib.h>

static void consider(rp_tuned_scenario *scenario, rp_busy_frame frame) {
    rp_busy_frame *list = scenario->busy_frames;
    if (scenario->busy_frame_count < RP_BUSY_FRAMES) {
        scenario->busy_frame_count++;
    } else if (frame.spawns <= list[RP_BUSY_FRAMES - 1].spawns) {
        return;
    }
    size_t place = scenario->busy_frame_count - 1;
    for (; place > 0 && list[place - 1].spawns < frame.spawns; place--) {
        list[place] = list[place - 1];
    }
    list[place] = frame;
}

static void find_cause(const sc_trace *trace, rp_busy_frame *busy) {
    const size_t frame = (size_t)(busy->frame - trace->first_frame);
    uint32_t *spawns = pb_alloc(trace->type_count, sizeof *spawns);
    uint32_t cause = 0;
    for (uint32_t i = trace->frame_start[frame]; i < trace->frame_start[frame + 1]; i++) {
        const sc_event event = trace->events[i];
        if (!event.despawn) {
            busy->bytes += trace->types[event.type].size;
            spawns[event.type]++;
            cause = spawns[event.type] > spawns[cause] ? event.type : cause;
        }
    }
    busy->cause = pb_copy_text(trace->types[cause].name);
    busy->cause_spawns = spawns[cause];
    free(spawns);
}

void pb_find_busy_frames(const pb_game *game, rp_tuned_scenario *scenario) {
    for (size_t r = 0; r < game->run_count; r++) {
        const sc_trace *trace = &game->runs[r].trace;
        for (uint32_t frame = 0; frame < trace->frame_count; frame++) {
            rp_busy_frame busy = {.run = r, .frame = trace->first_frame + frame};
            for (uint32_t i = trace->frame_start[frame]; i < trace->frame_start[frame + 1]; i++) {
                busy.spawns += !trace->events[i].despawn;
            }
            if (busy.spawns > 0 && pb_is_play_frame(&game->runs[r], frame)) {
                consider(scenario, busy);
            }
        }
    }
    for (size_t i = 0; i < scenario->busy_frame_count; i++) {
        rp_busy_frame *busy = &scenario->busy_frames[i];
        find_cause(&game->runs[busy->run].trace, busy);
    }
}
