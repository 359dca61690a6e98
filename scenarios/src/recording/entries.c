#include "recording/entries.h"

#include <stdlib.h>

/* Over 30 years. It keeps a damaged clock from wrapping round. */
#define MAX_CLOCK_US UINT64_C(1000000000000000)

static void flush(sc_heap *heap) {
    sc_heap_play *play = heap->play;
    if (!heap->stopped) {
        heap->stopped = !play->take(play->context, play->batch, play->batch_count);
    }
    play->batch_count = 0;
}

static inline void put(sc_heap *heap, sc_entry entry) {
    sc_heap_play *play = heap->play;
    play->batch[play->batch_count++] = entry;
    if (play->batch_count == SC_HEAP_BATCH) {
        flush(heap);
    }
}

static inline void put_call(sc_heap *heap, sc_entry_kind kind, uint32_t request, uint32_t block) {
    put(heap, (sc_entry){(uint16_t)kind, heap->thread, request, block});
}

static inline void count_call(sc_heap *heap) {
    sc_heap_process *process = &heap->processes[heap->process];
    process->last_call_us = process->clock_us;
    heap->calls_in_tick++;
}

static inline uint32_t take_block(sc_heap *heap) {
    sc_heap_play *play = heap->play;
    if (play->free_block != 0) {
        uint32_t block = play->free_block - 1;
        play->free_block = play->blocks[block];
        return block;
    }
    if (play->block_count == SC_MAX_EVENTS) {
        sc_heap_fail(heap, "more live blocks than the limit of 200 million");
        return 0;
    }
    SC_APPEND(play->blocks, play->block_count) = 0;
    return (uint32_t)play->block_count - 1;
}

uint32_t sc_heap_allocate(sc_heap *heap, uint32_t request) {
    if (heap->stopped) {
        return 0;
    }
    if (heap->play == NULL) {
        heap->allocations[request]++;
        heap->processes[heap->process].allocations++;
        count_call(heap);
    }
    if (!sc_heap_is_playing(heap)) {
        return 0;
    }
    const uint32_t block = take_block(heap);
    if (!heap->stopped) {
        heap->play->blocks[block] = request;
        put_call(heap, SC_ENTRY_ALLOCATE, request, block);
    }
    return block;
}

void sc_heap_release(sc_heap *heap, uint32_t block) {
    sc_heap_play *play = heap->play;
    if (play == NULL && block != SC_HEAP_NONE) {
        count_call(heap);
    } else if (!sc_heap_is_playing(heap) || heap->stopped) {
        return;
    } else if (block == SC_HEAP_NONE) {
        play->stray_frees++;
    } else {
        put_call(heap, SC_ENTRY_FREE, play->blocks[block], block);
        play->blocks[block] = play->free_block;
        play->free_block = block + 1;
    }
}

static void add_tick(sc_heap *heap, uint64_t us) {
    sc_heap_process *process = &heap->processes[heap->process];
    SC_APPEND(heap->ticks, heap->tick_count) = (sc_heap_tick){us, heap->calls_in_tick};
    /* The calls of a tick are spread up to its end. */
    if (heap->calls_in_tick > 0) {
        process->last_call_us = process->clock_us - 1;
    }
    heap->calls_in_tick = 0;
}

void sc_heap_pass_time(sc_heap *heap, uint64_t us) {
    uint64_t *clock_us = &heap->processes[heap->process].clock_us;
    us = us < MAX_CLOCK_US - *clock_us ? us : MAX_CLOCK_US - *clock_us;
    *clock_us += us;
    sc_heap_pass_on(heap, (sc_entry){.kind = SC_ENTRY_CLOCK, .value = *clock_us});
    if (heap->play == NULL && heap->coarse) {
        add_tick(heap, us);
    }
}

void sc_heap_end_frame(sc_heap *heap, sc_frame_source source) {
    sc_heap_process *process = &heap->processes[heap->process];
    if (heap->play != NULL) {
        sc_heap_pass_on(heap, (sc_entry){SC_ENTRY_FRAME, heap->thread, source, 0});
    } else if (process->frame_counts[source] == SC_MAX_FRAMES) {
        sc_heap_fail(heap, "more frames than the limit of 20 million");
    } else {
        SC_APPEND(process->frames, process->frame_count) = (sc_frame_end){
            process->clock_us, process->allocations, heap->thread, source, process->window};
        process->frame_counts[source]++;
    }
}

void sc_heap_pass_on(sc_heap *heap, sc_entry entry) {
    if (sc_heap_is_playing(heap)) {
        put(heap, entry);
    }
}

void sc_heap_end_play(sc_heap *heap) {
    flush(heap);
    free(heap->play->blocks);
    heap->play->blocks = NULL;
}
