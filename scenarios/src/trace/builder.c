#include <scenarios/builder.h>

#include "text/name_table.h"
#include "trace/check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct type_state {
    uint32_t *free_slots;
    size_t free_capacity;
    uint32_t free_count;
    uint32_t size; /* as first declared; the last check covers a later change */
    uint8_t *live; /* a bit for each slot */
    uint32_t live_byte_count;
    uint32_t first_thread;
} type_state;

struct sc_builder {
    sc_trace trace;
    type_state *states;
    sc_name_table names;
    size_t event_capacity, frame_capacity;
    uint64_t live_bytes;
    size_t text_bytes;
    bool failed;
    sc_error failure;
};

/* Records the first failure and gives false. */
#define FAIL(builder, ...) ((builder)->failed = true, sc_fail(&(builder)->failure, __VA_ARGS__))

/* Gives false once there is too much text. */
static bool count_text(sc_builder *builder, const char *text) {
    builder->text_bytes += strlen(text);
    if (builder->text_bytes > SC_MAX_TEXT_BYTES) {
        return FAIL(builder, "names and notes pass the limit of %d MiB", SC_MAX_TEXT_BYTES >> 20);
    }
    return true;
}

static char *copy_text(sc_builder *builder, const char *text) {
    const bool fits = count_text(builder, text);
    return sc_text_to_utf8(sc_text_of(fits ? text : ""));
}

sc_builder *sc_builder_create(const char *name, double frame_seconds) {
    sc_builder *builder = sc_alloc(1, sizeof *builder);
    sc_trace *trace = &builder->trace;
    trace->outline =
        (sc_outline){.frame_seconds = frame_seconds, .thread_count = 1, .frame_count = 1};
    trace->outline.name = copy_text(builder, name);
    builder->frame_capacity = 2;
    trace->frame_start = sc_alloc(builder->frame_capacity, sizeof *trace->frame_start);
    return builder;
}

static void free_states(sc_builder *builder) {
    for (uint32_t type = 0; type < builder->trace.outline.type_count; type++) {
        free(builder->states[type].free_slots);
        free(builder->states[type].live);
    }
    free(builder->states);
    sc_name_table_free(&builder->names);
}

void sc_builder_destroy(sc_builder *builder) {
    if (builder != NULL) {
        free_states(builder);
        sc_trace_free(&builder->trace);
        free(builder);
    }
}

sc_outline *sc_builder_outline(sc_builder *builder) {
    return &builder->trace.outline;
}

uint32_t sc_builder_event_count(const sc_builder *builder) {
    return builder->trace.event_count;
}

const char *sc_builder_failure(const sc_builder *builder) {
    return builder->failed ? builder->failure.message : NULL;
}

bool sc_builder_find_type(const sc_builder *builder, const char *name, uint32_t *type) {
    return sc_name_table_find(&builder->names, sc_text_of(name), type);
}

/* Copies the declared fields and keeps the counted ones. */
static void declare(sc_builder *builder, sc_type *target, const sc_type *type) {
    sc_type declared = *type;
    declared.name = copy_text(builder, type->name != NULL ? type->name : "");
    declared.site = type->site != NULL ? copy_text(builder, type->site) : NULL;
    declared.spawns = target->spawns;
    declared.despawns = target->despawns;
    declared.peak_live = target->peak_live;
    free(target->name);
    free(target->site);
    *target = declared;
}

static void register_name(sc_builder *builder, uint32_t index) {
    const char *name = builder->trace.outline.types[index].name;
    uint32_t other;
    if (builder->failed) {
        return;
    }
    if (sc_builder_find_type(builder, name, &other)) {
        FAIL(builder, "two types are named '%.200s'", name);
    } else {
        sc_name_table_add(&builder->names, sc_text_of(name), index);
    }
}

uint32_t sc_builder_add_type(sc_builder *builder, const sc_type *type) {
    sc_outline *outline = &builder->trace.outline;
    const uint32_t index = outline->type_count;
    if (builder->failed) {
        return 0;
    }
    if (index == SC_MAX_TYPES) {
        FAIL(builder, "more types than the limit of %d", SC_MAX_TYPES);
        return 0;
    }
    uint32_t state_count = index;
    SC_APPEND(builder->states, state_count) = (type_state){.size = type->size};
    SC_APPEND(outline->types, outline->type_count) = (sc_type){0};
    declare(builder, &outline->types[index], type);
    register_name(builder, index);
    return index;
}

static void renumber_types(sc_builder *builder, const uint32_t *new_index) {
    sc_trace *trace = &builder->trace;
    sc_outline *outline = &trace->outline;
    sc_type *old_types = sc_alloc(outline->type_count, sizeof *old_types);
    memcpy(old_types, outline->types, outline->type_count * sizeof *old_types);
    for (uint32_t old = 0; old < outline->type_count; old++) {
        outline->types[new_index[old]] = old_types[old];
    }
    free(old_types);
    for (uint32_t i = 0; i < trace->event_count; i++) {
        trace->events[i].type = (uint16_t)new_index[trace->events[i].type];
    }
    sc_name_table_free(&builder->names);
    for (uint32_t type = 0; type < outline->type_count; type++) {
        register_name(builder, type);
    }
}

void sc_builder_redeclare(sc_builder *builder, const uint32_t *indices, const sc_type *types,
                          uint32_t count) {
    sc_outline *outline = &builder->trace.outline;
    if (builder->failed || count == 0) {
        return;
    }
    uint32_t *new_index = sc_alloc(outline->type_count, sizeof *new_index);
    memset(new_index, 0xFF, outline->type_count * sizeof *new_index);
    for (uint32_t i = 0; i < count; i++) {
        declare(builder, &outline->types[indices[i]], &types[i]);
        new_index[indices[i]] = i;
    }
    uint32_t next_index = count;
    for (uint32_t old = 0; old < outline->type_count; old++) {
        if (new_index[old] == UINT32_MAX) {
            new_index[old] = next_index++;
        }
    }
    renumber_types(builder, new_index);
    free(new_index);
}

static inline bool has_room(sc_builder *builder, uint32_t type, uint64_t events, uint64_t spawns) {
    if (builder->failed) {
        return false;
    }
    if (type >= builder->trace.outline.type_count) {
        return FAIL(builder, "an event names type %" PRIu32 ", which does not exist", type);
    }
    if (events > SC_MAX_EVENTS - builder->trace.event_count) {
        return FAIL(builder, "more events than the limit of %d", SC_MAX_EVENTS);
    }
    if (builder->live_bytes + spawns * builder->states[type].size > SC_MAX_LIVE_BYTES) {
        return FAIL(builder, "with '%.200s', the live objects pass the limit of %d GiB",
                    builder->trace.outline.types[type].name, (int)(SC_MAX_LIVE_BYTES >> 30));
    }
    return true;
}

bool sc_builder_expect(sc_builder *builder, uint32_t type, uint64_t count) {
    return has_room(builder, type, count, count);
}

static inline bool add_event(sc_builder *builder, uint32_t type, uint32_t slot, bool despawn,
                             uint32_t thread) {
    sc_trace *trace = &builder->trace;
    if (thread >= trace->outline.thread_count) {
        if (thread >= SC_MAX_THREADS) {
            return FAIL(builder, "more threads than the limit of %d", SC_MAX_THREADS);
        }
        trace->outline.thread_count = thread + 1;
    }
    SC_RESERVE(trace->events, builder->event_capacity, trace->event_count + 1);
    if (thread != builder->states[type].first_thread) {
        trace->outline.types[type].traits |= SC_TRAIT_CROSSES_THREADS;
    }
    trace->events[trace->event_count++] = (sc_event){
        .slot = slot, .type = (uint16_t)type, .despawn = despawn, .thread = thread & 0x7FFF};
    return true;
}

uint32_t sc_builder_spawn(sc_builder *builder, uint32_t type, uint32_t thread) {
    if (!has_room(builder, type, 1, 1)) {
        return 0;
    }
    sc_type *counts = &builder->trace.outline.types[type];
    type_state *state = &builder->states[type];
    uint32_t slot = counts->peak_live;
    if (state->free_count > 0) {
        slot = state->free_slots[--state->free_count];
    } else {
        if (slot % 8 == 0) {
            SC_APPEND(state->live, state->live_byte_count) = 0;
        }
        if (slot == 0) {
            state->first_thread = thread;
        }
        counts->peak_live++;
    }
    state->live[slot / 8] |= (uint8_t)(1U << slot % 8);
    counts->spawns++;
    builder->live_bytes += state->size;
    const bool added = add_event(builder, type, slot, false, thread);
    return added ? slot : 0;
}

void sc_builder_despawn(sc_builder *builder, uint32_t type, uint32_t slot, uint32_t thread) {
    if (!has_room(builder, type, 1, 0)) {
        return;
    }
    sc_type *counts = &builder->trace.outline.types[type];
    type_state *state = &builder->states[type];
    if (slot >= counts->peak_live || (state->live[slot / 8] & 1U << slot % 8) == 0) {
        FAIL(builder, "despawn of a '%.200s' that is not live", counts->name);
        return;
    }
    SC_RESERVE(state->free_slots, state->free_capacity, state->free_count + 1);
    state->free_slots[state->free_count++] = slot;
    state->live[slot / 8] &= (uint8_t) ~(1U << slot % 8);
    counts->despawns++;
    builder->live_bytes -= state->size;
    add_event(builder, type, slot, true, thread);
}

void sc_builder_advance(sc_builder *builder, uint64_t frames) {
    sc_trace *trace = &builder->trace;
    if (builder->failed) {
        return;
    }
    if (frames > SC_MAX_FRAMES - trace->outline.frame_count) {
        FAIL(builder, "the frames span more than the limit of %d", SC_MAX_FRAMES);
        return;
    }
    SC_RESERVE(trace->frame_start, builder->frame_capacity,
               trace->outline.frame_count + frames + 1);
    for (uint64_t i = 0; i < frames; i++) {
        trace->frame_start[trace->outline.frame_count++] = trace->event_count;
    }
}

void sc_builder_add_marker(sc_builder *builder, sc_marker marker) {
    sc_outline *outline = &builder->trace.outline;
    if (builder->failed) {
        return;
    }
    if (outline->marker_count == SC_MAX_MARKERS) {
        FAIL(builder, "more markers than the limit of %d", SC_MAX_MARKERS);
        return;
    }
    SC_APPEND(outline->markers, outline->marker_count) = marker;
}

void sc_builder_mark(sc_builder *builder, sc_marker marker) {
    marker.frame = builder->trace.outline.frame_count - 1;
    marker.event = builder->trace.event_count;
    sc_builder_add_marker(builder, marker);
}

void sc_builder_note(sc_builder *builder, const char *format, ...) {
    if (builder->failed) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    char *text = sc_vformat(format, arguments);
    va_end(arguments);
    if (count_text(builder, text)) {
        builder->failed = !sc_outline_add_note(&builder->trace.outline, text, &builder->failure);
    }
    free(text);
}

bool sc_builder_finish(sc_builder *builder, sc_trace *trace, sc_error *error) {
    *trace = (sc_trace){0};
    if (builder->failed) {
        *error = builder->failure;
        sc_builder_destroy(builder);
        return false;
    }
    free_states(builder);
    *trace = builder->trace;
    free(builder);
    trace->frame_start[trace->outline.frame_count] = trace->event_count;
    trace->outline.loading = sc_alloc(trace->outline.frame_count, sizeof(bool));
    sc_outline_sort_markers(&trace->outline);
    if (!sc_trace_check(trace, error)) {
        sc_trace_free(trace);
        return false;
    }
    sc_outline_flag_loading(&trace->outline);
    return true;
}

bool sc_builder_finish_outline(sc_builder *builder, sc_outline *outline, sc_error *error) {
    sc_trace trace;
    const bool finished = sc_builder_finish(builder, &trace, error);
    *outline = trace.outline;
    trace.outline = (sc_outline){0};
    sc_trace_free(&trace);
    return finished;
}
