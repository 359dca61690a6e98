/* What a reader tells a heap of its current process, which must exist. The survey counts it, and a
 * play passes it on. */
#ifndef SCENARIOS_RECORDING_ENTRIES_H
#define SCENARIOS_RECORDING_ENTRIES_H

#include "recording/heap.h"

/* Whether entries are being passed on. While they are not, a reader need not follow its blocks. */
static inline bool sc_heap_is_playing(const sc_heap *heap) {
    return heap->play != NULL && heap->play->process == heap->process;
}

/* Gives the block's number, or 0 unless the heap is playing. */
uint32_t sc_heap_allocate(sc_heap *heap, uint32_t request);

/* `block` is a live one, or SC_HEAP_NONE for one that was not seen allocated. */
void sc_heap_release(sc_heap *heap, uint32_t block);

void sc_heap_pass_time(sc_heap *heap, uint64_t us);
void sc_heap_end_frame(sc_heap *heap, sc_frame_source source);

/* For the kinds that the survey has no use for. */
void sc_heap_pass_on(sc_heap *heap, sc_entry entry);

/* Passes on what is left of a play's entries, and releases its blocks. */
void sc_heap_end_play(sc_heap *heap);

#endif
