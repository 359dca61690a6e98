#include <scenarios/builder.h>

#include "array.h"
#include "text/name_table.h"
#include "trace/check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct type_state {
    uint32_t *free_slots;
    size_t free_capacity;
    uint32_t free_count;
    uint32_t size; /* as first declared; the last check covers a later change */
    uint8_t *live; /* a bit for each slot */
    size_t live_capacity;
    uint32_t first_thread;
} type_state;

struct sc_builder {
    sc_trace trace;
    type_state *states;
    sc_name_table names;
    size_t state_capacity, type_capacity, event_capacity, frame_capacity, marker_capacity;
    uint64_t live_bytes;
    size_t text_bytes;
    bool failed;
    sc_error failure;
};

/* Records the first failure and gives false. */
#define FAIL(builder, ...) ((builder)->failed = true, sc_fail(&(builder)->failure, __VA_ARGS__))

static bool reserve(sc_builder *builder, void *address, size_t *capacity, size_t count,
                    size_t item_bytes) {
    return sc_array_reserve(address, capacity, count, item_bytes) || FAIL(builder, "out of memory");
}

static char *copy_text(sc_builder *builder, const char *text) {
    builder->text_bytes += strlen(text);
    if (builder->text_bytes > SC_MAX_TEXT_BYTES) {
        FAIL(builder, "names and notes pass the limit of %d MiB", SC_MAX_TEXT_BYTES >> 20);
        return NULL;
    }
    char *copy = sc_text_copy(sc_text_of(text));
    if (copy == NULL) {
        FAIL(builder, "out of memory");
    }
    return copy;
}

sc_builder *sc_builder_create(const char *name, double frame_seconds) {
    sc_builder *builder = calloc(1, sizeof *builder);
    if (builder == NULL) {
        return NULL;
    }
    sc_trace *trace = &builder->trace;
    trace->outline =
        (sc_outline){.frame_seconds = frame_seconds, .thread_count = 1, .frame_count = 1};
    trace->outline.name = copy_text(builder, name);
    builder->frame_capacity = 2;
    trace->frame_start = calloc(builder->frame_capacity, sizeof(uint32_t));
    if (trace->outline.name == NULL || trace->frame_start == NULL) {
        sc_builder_destroy(builder);
        return NULL;
    }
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
    } else if (!sc_name_table_add(&builder->names, sc_text_of(name), index)) {
        FAIL(builder, "out of memory");
    }
}

uint32_t sc_builder_add_type(sc_builder *builder, const sc_type *type) {
    sc_trace *trace = &builder->trace;
    uint32_t index = trace->outline.type_count;
    if (!builder->failed && index == SC_MAX_TYPES) {
        FAIL(builder, "more types than the limit of %d", SC_MAX_TYPES);
    }
    if (builder->failed ||
        !reserve(builder, &trace->outline.types, &builder->type_capacity, index + 1,
                 sizeof(sc_type)) ||
        !reserve(builder, &builder->states, &builder->state_capacity, index + 1,
                 sizeof(type_state))) {
        return 0;
    }
    trace->outline.type_count++;
    trace->outline.types[index] = (sc_type){0};
    builder->states[index] = (type_state){.size = type->size};
    declare(builder, &trace->outline.types[index], type);
    register_name(builder, index);
    return index;
}

static void renumber_types(sc_builder *builder, const uint32_t *new_index, sc_type *types) {
    sc_trace *trace = &builder->trace;
    memcpy(types, trace->outline.types, trace->outline.type_count * sizeof *types);
    for (uint32_t old = 0; old < trace->outline.type_count; old++) {
        trace->outline.types[new_index[old]] = types[old];
    }
    for (uint32_t i = 0; i < trace->event_count; i++) {
        trace->events[i].type = (uint16_t)new_index[trace->events[i].type];
    }
    sc_name_table_free(&builder->names);
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        register_name(builder, type);
    }
}

void sc_builder_redeclare(sc_builder *builder, const uint32_t *indices, const sc_type *types,
                          uint32_t count) {
    sc_trace *trace = &builder->trace;
    if (builder->failed || count == 0) {
        return;
    }
    uint32_t *new_index = calloc(trace->outline.type_count, sizeof *new_index);
    sc_type *scratch = calloc(trace->outline.type_count, sizeof *scratch);
    if (new_index == NULL || scratch == NULL) {
        FAIL(builder, "out of memory");
    } else {
        memset(new_index, 0xFF, trace->outline.type_count * sizeof *new_index);
        for (uint32_t i = 0; i < count; i++) {
            declare(builder, &trace->outline.types[indices[i]], &types[i]);
            new_index[indices[i]] = i;
        }
        for (uint32_t old = 0; old < trace->outline.type_count; old++) {
            new_index[old] = new_index[old] == UINT32_MAX ? count++ : new_index[old];
        }
        renumber_types(builder, new_index, scratch);
    }
    free(new_index);
    free(scratch);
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
    if (!reserve(builder, &trace->events, &builder->event_capacity, trace->event_count + 1,
                 sizeof(sc_event))) {
        return false;
    }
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
            if (!reserve(builder, &state->live, &state->live_capacity, slot / 8 + 1, 1)) {
                return 0;
            }
            state->live[slot / 8] = 0;
        }
        if (counts->peak_live++ == 0) {
            state->first_thread = thread;
        }
    }
    state->live[slot / 8] |= (uint8_t)(1U << slot % 8);
    counts->spawns++;
    builder->live_bytes += state->size;
    return add_event(builder, type, slot, false, thread) ? slot : 0;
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
    if (reserve(builder, &state->free_slots, &state->free_capacity, state->free_count + 1,
                sizeof slot)) {
        state->free_slots[state->free_count++] = slot;
        state->live[slot / 8] &= (uint8_t) ~(1U << slot % 8);
        counts->despawns++;
        builder->live_bytes -= state->size;
        add_event(builder, type, slot, true, thread);
    }
}

void sc_builder_advance(sc_builder *builder, uint64_t frames) {
    sc_trace *trace = &builder->trace;
    if (!builder->failed && frames > SC_MAX_FRAMES - trace->outline.frame_count) {
        FAIL(builder, "the frames span more than the limit of %d", SC_MAX_FRAMES);
    }
    if (!builder->failed && reserve(builder, &trace->frame_start, &builder->frame_capacity,
                                    trace->outline.frame_count + frames + 1, sizeof(uint32_t))) {
        for (; frames > 0; frames--) {
            trace->frame_start[trace->outline.frame_count++] = trace->event_count;
        }
    }
}

void sc_builder_add_marker(sc_builder *builder, sc_marker marker) {
    sc_trace *trace = &builder->trace;
    if (!builder->failed && trace->outline.marker_count == SC_MAX_MARKERS) {
        FAIL(builder, "more markers than the limit of %d", SC_MAX_MARKERS);
    }
    if (!builder->failed && reserve(builder, &trace->outline.markers, &builder->marker_capacity,
                                    trace->outline.marker_count + 1, sizeof marker)) {
        trace->outline.markers[trace->outline.marker_count++] = marker;
    }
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
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        FAIL(builder, "out of memory");
        return;
    }
    builder->text_bytes += (size_t)length;
    if (builder->text_bytes > SC_MAX_TEXT_BYTES) {
        FAIL(builder, "names and notes pass the limit of %d MiB", SC_MAX_TEXT_BYTES >> 20);
    } else {
        builder->failed = !sc_outline_add_note(&builder->trace.outline, text, &builder->failure);
    }
    free(text);
}

bool sc_builder_finish(sc_builder *builder, sc_trace *trace, sc_error *error) {
    *trace = (sc_trace){0};
    builder->trace.outline.loading = calloc(builder->trace.outline.frame_count, sizeof(bool));
    if (builder->failed ||
        (builder->trace.outline.loading == NULL && !FAIL(builder, "out of memory"))) {
        *error = builder->failure;
        sc_builder_destroy(builder);
        return false;
    }
    free_states(builder);
    *trace = builder->trace;
    free(builder);
    trace->frame_start[trace->outline.frame_count] = trace->event_count;
    if (!sc_trace_sort_markers(trace, error) || !sc_trace_check(trace, error)) {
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
