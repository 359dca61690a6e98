/* Reads the records that write_trace.c writes. The builder checks limits and consistency. */
#include "pbt/decoder.h"

#include "id_map.h"

#include <stdlib.h>

enum {
    DESPAWNED = UINT16_MAX /* as an object's type */
};

typedef struct trace_reader {
    sc_pbt_decoder *in;
    sc_builder *builder;
    sc_object *spawned; /* every object so far */
    size_t spawn_count;
    uint32_t thread;
} trace_reader;

static void read_settings(sc_pbt_decoder *in, sc_outline *outline) {
    outline->frame_seconds = sc_pbt_get_real(in);
    outline->first_frame = (int64_t)sc_pbt_get(in);
    outline->loading_known = true;
    outline->thread_count = sc_pbt_get_below(in, SC_MAX_THREADS + 1);
    uint32_t flags = sc_pbt_get_below(in, 2 * SC_PBT_LOWER_BOUND);
    outline->parallel = (flags & SC_PBT_PARALLEL) != 0;
    outline->lower_bound = (flags & SC_PBT_LOWER_BOUND) != 0;
    if (outline->thread_count == 0) {
        sc_pbt_damaged(in, "the trace has no threads");
    }
}

static void read_type(sc_pbt_decoder *in, sc_builder *builder) {
    sc_type type = {.name = (char *)sc_pbt_get_text(in)};
    const char *site = sc_pbt_get_text(in);
    type.site = site[0] != '\0' ? (char *)site : NULL;
    type.size = sc_pbt_get_u32(in);
    type.prewarm = sc_pbt_get_u32(in);
    type.cap = sc_pbt_get_u32(in);
    type.traits = sc_pbt_get_u32(in);
    type.origin = (sc_origin)sc_pbt_get_below(in, SC_ORIGIN_ENGINE + 1);
    type.cost_ns = sc_pbt_get_real(in);
    sc_builder_add_type(builder, &type);
}

static void read_marker(sc_pbt_decoder *in, sc_builder *builder) {
    sc_marker marker = {.kind = (sc_marker_kind)sc_pbt_get_below(in, SC_MARKER_BULK_RETURN + 1)};
    marker.frame = sc_pbt_get_u32(in);
    marker.frames = sc_pbt_get_u32(in);
    marker.type = sc_pbt_get_u32(in);
    marker.count = sc_pbt_get_u32(in);
    marker.event = sc_pbt_get_u32(in);
    sc_builder_add_marker(builder, marker);
}

static void read_other(trace_reader *reader, uint64_t record) {
    switch (record) {
    case SC_PBT_NOTE:
        sc_builder_note(reader->builder, "%s", sc_pbt_get_text(reader->in));
        break;
    case SC_PBT_TYPE:
        read_type(reader->in, reader->builder);
        break;
    case SC_PBT_ADVANCE:
        sc_builder_advance(reader->builder, 1);
        break;
    case SC_PBT_MARKER:
        read_marker(reader->in, reader->builder);
        break;
    default:
        sc_pbt_damaged(reader->in, "it has a record of an unknown kind");
    }
}

static void spawn(trace_reader *reader, uint64_t type) {
    if (type >= sc_builder_outline(reader->builder)->type_count) {
        sc_pbt_damaged(reader->in, "a spawn has an unknown type");
        return;
    }
    const uint32_t slot = sc_builder_spawn(reader->builder, (uint32_t)type, reader->thread);
    SC_APPEND(reader->spawned, reader->spawn_count) = (sc_object){slot, (uint16_t)type};
}

static void despawn(trace_reader *reader, uint64_t age) {
    sc_object *object =
        age < reader->spawn_count ? &reader->spawned[reader->spawn_count - 1 - age] : NULL;
    if (object == NULL || object->type == DESPAWNED) {
        sc_pbt_damaged(reader->in, "it despawns an object that is not live");
        return;
    }
    sc_builder_despawn(reader->builder, object->type, object->slot, reader->thread);
    object->type = DESPAWNED;
}

void sc_pbt_read_trace(sc_pbt_decoder *decoder, sc_builder *builder) {
    trace_reader reader = {.in = decoder, .builder = builder};
    read_settings(decoder, sc_builder_outline(builder));
    sc_pbt_op op;
    uint64_t value;
    while (sc_builder_failure(builder) == NULL && sc_pbt_next(decoder, &op, &value)) {
        if (op == SC_PBT_SPAWN) {
            spawn(&reader, value);
        } else if (op == SC_PBT_DESPAWN) {
            despawn(&reader, value);
        } else if (op == SC_PBT_OTHER) {
            read_other(&reader, value);
        } else if (value < sc_builder_outline(builder)->thread_count) {
            reader.thread = (uint32_t)value;
        } else {
            sc_pbt_damaged(decoder, "an event has an unknown thread");
        }
    }
    free(reader.spawned);
}
