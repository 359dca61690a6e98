/* One run of a game: its trace, indexed so that one type's events can be read alone. */
#ifndef BENCH_TUNE_PLAYTHROUGH_H
#define BENCH_TUNE_PLAYTHROUGH_H

#include "tune/demand.h"

typedef struct pb_playthrough {
    char *label; /* the file's path, or the seed */
    sc_trace trace;
    uint32_t *play_before; /* for frames 0 to frame_count: how many earlier frames are play */
    /* Type t's events are those numbered by_type[type_start[t]] up to by_type[type_start[t + 1]].
     */
    uint32_t *type_start;
    uint32_t *by_type;
    pb_demand *demands; /* by type */
} pb_playthrough;

/* Copies the label and takes the trace over. Costs 4 bytes an event and 4 a frame. */
void pb_playthrough_init(pb_playthrough *run, const char *label, sc_trace *trace);
void pb_playthrough_destroy(pb_playthrough *run);

/* The frame that holds the event. `from` is any frame that is not later. */
uint32_t pb_playthrough_frame_of(const pb_playthrough *run, uint32_t event, uint32_t from);

static inline bool pb_is_play_frame(const pb_playthrough *run, uint32_t frame) {
    return run->play_before[frame + 1] > run->play_before[frame];
}

static inline uint32_t pb_play_frames(const pb_playthrough *run) {
    return run->play_before[run->trace.frame_count];
}

#endif
