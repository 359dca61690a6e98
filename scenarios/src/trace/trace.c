#include <scenarios/limits.h>
#include <scenarios/trace.h>

#include "text/text.h"

#include <stdlib.h>

void sc_trace_free(sc_trace *trace) {
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        free(trace->outline.types[type].name);
        free(trace->outline.types[type].site);
    }
    for (uint32_t note = 0; note < trace->outline.note_count; note++) {
        free(trace->outline.notes[note]);
    }
    free(trace->outline.name);
    free(trace->outline.types);
    free(trace->events);
    free(trace->frame_start);
    free(trace->outline.loading);
    free(trace->outline.markers);
    free(trace->outline.notes);
    *trace = (sc_trace){0};
}

static uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

uint64_t sc_trace_hash(const sc_trace *trace) {
    uint64_t hash =
        hash_word(1, (uint64_t)trace->outline.type_count << 32 | trace->outline.frame_count);
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        hash = hash_word(hash, trace->outline.types[type].size);
    }
    for (uint32_t frame = 0; frame < trace->outline.frame_count; frame++) {
        hash = hash_word(hash, trace->frame_start[frame + 1]);
    }
    for (uint32_t i = 0; i < trace->event_count; i++) {
        sc_event event = trace->events[i];
        hash = hash_word(hash, (uint64_t)event.slot << 32 | (uint64_t)event.type << 16 |
                                   (uint64_t)event.thread << 1 | (uint64_t)event.despawn);
    }
    return hash;
}

uint64_t sc_trace_peak_live_bytes(const sc_trace *trace) {
    uint64_t live = 0;
    uint64_t peak = 0;
    for (uint32_t i = 0; i < trace->event_count; i++) {
        uint64_t size = trace->outline.types[trace->events[i].type].size;
        live = trace->events[i].despawn ? live - size : live + size;
        peak = live > peak ? live : peak;
    }
    return peak;
}

bool sc_outline_add_note(sc_outline *outline, const char *note, sc_error *error) {
    if (outline->note_count >= SC_MAX_NOTES) {
        return sc_fail(error, "more notes than the limit of %d", SC_MAX_NOTES);
    }
    SC_APPEND(outline->notes, outline->note_count) = sc_text_to_utf8(sc_text_of(note));
    return true;
}
