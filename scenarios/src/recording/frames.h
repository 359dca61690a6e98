/* Decides where a recorded process's frames end, and which of them are not play. */
#ifndef SCENARIOS_RECORDING_FRAMES_H
#define SCENARIOS_RECORDING_FRAMES_H

#include "recording/heap.h"
#include "trace/frame_counts.h"

#include <scenarios/builder.h>
#include <scenarios/game_frames.h>

typedef struct sc_framing {
    sc_frame_source source; /* SC_FRAME_SOURCE_COUNT for the clock */
    double frame_us;        /* of the clock's slices */
    uint32_t frame_count;
    bool *ends_frame; /* for each present by the source; the caller frees it */
    size_t present_count;
} sc_framing;

sc_loop sc_loop_of(const sc_heap_process *process);

/* Also sets the length of the trace's frames, notes the choice, and drops the process's other
 * frame ends. */
sc_framing sc_choose_framing(sc_heap_process *process, const sc_load_options *options,
                             sc_builder *builder);

/* Marks start-up and shutdown as loading. */
void sc_mark_start_and_end(sc_framing framing, const sc_frame_counts *counts, sc_builder *builder);

#endif
