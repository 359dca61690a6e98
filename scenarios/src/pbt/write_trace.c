/* A despawn names its object by age, not by slot: ages are small and repeat from frame to frame,
 * while slots end up shuffled. */
#include <scenarios/pbt.h>

#include "pbt/encoder.h"

#include <stdlib.h>

enum {
    ZSTD_LEVEL = 3
};

typedef struct trace_writer {
    const sc_trace *trace;
    sc_pbt_encoder out;
    size_t *first_slot; /* of each type, in spawn_of_slot */
    uint32_t *spawn_of_slot;
    uint32_t spawn_count;
    uint32_t thread;
    uint32_t marker_count; /* written so far */
} trace_writer;

static void write_declarations(sc_pbt_encoder *out, const sc_trace *trace) {
    sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_TRACE);
    sc_pbt_put_real(out, trace->outline.frame_seconds);
    sc_pbt_put(out, (uint64_t)trace->outline.first_frame);
    sc_pbt_put(out, trace->outline.thread_count);
    sc_pbt_put(out, (trace->outline.parallel ? SC_PBT_PARALLEL : 0U) |
                        (trace->outline.lower_bound ? SC_PBT_LOWER_BOUND : 0U));
    for (uint32_t i = 0; i < trace->outline.note_count; i++) {
        sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_NOTE);
        sc_pbt_put_text(out, trace->outline.notes[i]);
    }
    for (uint32_t i = 0; i < trace->outline.type_count; i++) {
        const sc_type *type = &trace->outline.types[i];
        sc_pbt_begin(out, SC_PBT_OTHER, SC_PBT_TYPE);
        sc_pbt_put_text(out, type->name);
        sc_pbt_put_text(out, type->site != NULL ? type->site : "");
        sc_pbt_put(out, type->size);
        sc_pbt_put(out, type->prewarm);
        sc_pbt_put(out, type->cap);
        sc_pbt_put(out, type->traits);
        sc_pbt_put(out, type->origin);
        sc_pbt_put_real(out, type->cost_ns);
    }
}

static void write_events(trace_writer *writer, uint32_t frame) {
    const sc_trace *trace = writer->trace;
    for (uint32_t i = trace->frame_start[frame]; i < trace->frame_start[frame + 1]; i++) {
        sc_event event = trace->events[i];
        if (event.thread != writer->thread) {
            writer->thread = event.thread;
            sc_pbt_begin(&writer->out, SC_PBT_THREAD, event.thread);
        }
        uint32_t *spawn = &writer->spawn_of_slot[writer->first_slot[event.type] + event.slot];
        if (event.despawn) {
            sc_pbt_begin(&writer->out, SC_PBT_DESPAWN, writer->spawn_count - 1 - *spawn);
        } else {
            *spawn = writer->spawn_count++;
            sc_pbt_begin(&writer->out, SC_PBT_SPAWN, event.type);
        }
    }
}

/* A marker follows all that it points to, so that it fits a file cut off anywhere. */
static void write_markers(trace_writer *writer, uint32_t frame) {
    const sc_trace *trace = writer->trace;
    for (; writer->marker_count < trace->outline.marker_count; writer->marker_count++) {
        const sc_marker *marker = &trace->outline.markers[writer->marker_count];
        if (marker->frame > frame || marker->event > trace->frame_start[frame + 1]) {
            return;
        }
        sc_pbt_begin(&writer->out, SC_PBT_OTHER, SC_PBT_MARKER);
        sc_pbt_put(&writer->out, marker->kind);
        sc_pbt_put(&writer->out, marker->frame);
        sc_pbt_put(&writer->out, marker->frames);
        sc_pbt_put(&writer->out, marker->type);
        sc_pbt_put(&writer->out, marker->count);
        sc_pbt_put(&writer->out, marker->event);
    }
}

static void allocate_slots(trace_writer *writer) {
    const sc_trace *trace = writer->trace;
    writer->first_slot = sc_alloc(trace->outline.type_count + 1, sizeof *writer->first_slot);

    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        writer->first_slot[type + 1] =
            writer->first_slot[type] + trace->outline.types[type].peak_live;
    }
    writer->spawn_of_slot =
        sc_alloc(writer->first_slot[trace->outline.type_count] + 1, sizeof(uint32_t));
}

bool sc_pbt_write(const sc_trace *trace, FILE *file, sc_error *error) {
    trace_writer writer = {.trace = trace};
    sc_pbt_encoder_start(&writer.out, file, ZSTD_LEVEL);
    allocate_slots(&writer);
    write_declarations(&writer.out, trace);
    for (uint32_t frame = 0; frame < trace->outline.frame_count && !writer.out.failed; frame++) {
        if (frame > 0) {
            sc_pbt_begin(&writer.out, SC_PBT_OTHER, SC_PBT_ADVANCE);
        }
        write_events(&writer, frame);
        write_markers(&writer, frame);
    }
    free(writer.first_slot);
    free(writer.spawn_of_slot);
    return sc_pbt_encoder_finish(&writer.out, error);
}
