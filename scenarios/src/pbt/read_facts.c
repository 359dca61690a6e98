#include "pbt/read_facts.h"

#include "recording/entries.h"

#include <sys/param.h>

#define MAX_RESIDENT_KIB (UINT64_C(1) << 44)
#define MAX_WAIT_US (UINT64_C(1) << 34)
#define MAX_PAUSE_NS (UINT64_C(1) << 44)

/* A kind of ending from a later release is one that we do not know. */
static void read_ending(sc_pbt_decoder *in, sc_heap *heap) {
    const uint32_t pid = sc_pbt_get_u32(in);
    const uint64_t kind = sc_pbt_get(in);
    const uint32_t code = sc_pbt_get_u32(in);
    if (kind < SC_ENDING_KIND_COUNT) {
        sc_heap_add_ending(heap, pid, (sc_ending){(sc_ending_kind)kind, code});
    }
}

void sc_pbt_read_session_fact(sc_pbt_decoder *in, sc_heap *heap, uint64_t record) {
    if (record == SC_PBT_ENDING) {
        read_ending(in, heap);
    } else if (record == SC_PBT_ESCAPED) {
        const uint64_t cpu_ms = sc_pbt_get(in);
        sc_heap_add_escaped(heap, sc_pbt_get_text(in), cpu_ms);
    } else if (record == SC_PBT_SIZING_RUN) {
        heap->is_sizing_run = true;
    }
}

static void read_resident(sc_pbt_decoder *in, sc_heap *heap) {
    sc_heap_process *process = &heap->processes[heap->process];
    const uint64_t kib = sc_pbt_get(in);
    const uint64_t bytes = MIN(kib, MAX_RESIDENT_KIB) << 10;
    process->peak_resident_bytes = MAX(process->peak_resident_bytes, bytes);
    sc_heap_pass_on(heap, (sc_entry){.kind = SC_ENTRY_RESIDENT, .value = bytes});
}

static void read_pause(sc_pbt_decoder *in, sc_heap *heap) {
    const uint32_t generation = (uint8_t)sc_pbt_get_u32(in);
    const uint64_t ns = sc_pbt_get(in);
    const bool is_induced = in->at != in->end && sc_pbt_get(in) != 0;
    const uint32_t subject = generation | (is_induced ? SC_PAUSE_INDUCED : 0);
    sc_heap_pass_on(heap, (sc_entry){SC_ENTRY_PAUSE, 0, subject, MIN(ns, MAX_PAUSE_NS)});
}

static void read_wait(sc_pbt_decoder *in, sc_heap *heap) {
    const uint16_t waiter = (uint16_t)(sc_pbt_get(in) % SC_MAX_THREADS);
    const uint32_t waker = (uint32_t)(sc_pbt_get(in) % SC_MAX_THREADS);
    const uint64_t us = sc_pbt_get(in);
    sc_heap_pass_on(heap, (sc_entry){SC_ENTRY_WAIT, waiter, waker, MIN(us, MAX_WAIT_US) * 1000});
}

void sc_pbt_read_process_fact(sc_pbt_decoder *in, sc_heap *heap, uint64_t record) {
    sc_heap_process *process = &heap->processes[heap->process];
    if (record == SC_PBT_WINDOW) {
        process->window = sc_pbt_get_u32(in);
    } else if (record == SC_PBT_RESIDENT) {
        read_resident(in, heap);
    } else if (record == SC_PBT_LOADING) {
        sc_heap_pass_on(heap, (sc_entry){.kind = SC_ENTRY_LOADING, .value = sc_pbt_get(in) != 0});
    } else if (record == SC_PBT_PAUSE) {
        read_pause(in, heap);
    } else if (record == SC_PBT_WAIT) {
        read_wait(in, heap);
    } else if (record == SC_PBT_PROCESS_ID) {
        process->pid = sc_pbt_get_u32(in);
    } else if (record == SC_PBT_RUNTIME) {
        const uint64_t runtime = sc_pbt_get(in);
        if (runtime < SC_RUNTIME_COUNT) {
            process->runtimes[runtime] = true;
        }
    }
}
