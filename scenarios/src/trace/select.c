/* Copies of part of a trace. Both replay the source into a builder, which renumbers the slots. */
#include <scenarios/builder.h>

#include <stdlib.h>

#define ABSENT UINT32_MAX

typedef struct selection {
    const sc_trace *source;
    sc_builder *builder;
    uint32_t *new_type;   /* by source type; ABSENT for one that is left out */
    uint32_t *first_slot; /* by source type: where its objects start in `objects` */
    uint32_t *objects;    /* by source object: its new slot */
    uint32_t next_marker;
} selection;

static bool begin(selection *copy, const sc_trace *source) {
    *copy = (selection){.source = source};
    copy->builder = sc_builder_create(source->name, source->frame_seconds);
    copy->new_type = calloc(source->type_count + 1, sizeof(uint32_t));
    copy->first_slot = calloc(source->type_count + 1, sizeof(uint32_t));
    if (copy->builder == NULL || copy->new_type == NULL || copy->first_slot == NULL) {
        return false;
    }
    for (uint32_t type = 0; type < source->type_count; type++) {
        copy->new_type[type] = ABSENT;
        copy->first_slot[type + 1] = copy->first_slot[type] + source->types[type].peak_live;
    }
    sc_trace *trace = sc_builder_trace(copy->builder);
    trace->first_frame = source->first_frame;
    trace->thread_count = source->thread_count;
    trace->parallel = source->parallel;
    trace->lower_bound = source->lower_bound;
    for (uint32_t note = 0; note < source->note_count; note++) {
        sc_builder_note(copy->builder, "%s", source->notes[note]);
    }
    copy->objects = calloc(copy->first_slot[source->type_count] + 1, sizeof(uint32_t));
    return copy->objects != NULL;
}

static bool finish(selection *copy, bool began, sc_trace *selected, sc_error *error) {
    free(copy->new_type);
    free(copy->first_slot);
    free(copy->objects);
    if (began) {
        return sc_builder_finish(copy->builder, selected, error);
    }
    sc_builder_destroy(copy->builder);
    *selected = (sc_trace){0};
    return sc_fail(error, "out of memory");
}

static uint32_t *object_of(const selection *copy, sc_event event) {
    return &copy->objects[copy->first_slot[event.type] + event.slot];
}

static void copy_markers(selection *copy, uint32_t frame, uint32_t event, uint32_t end_frame) {
    const sc_trace *source = copy->source;
    for (; copy->next_marker < source->marker_count; copy->next_marker++) {
        sc_marker marker = source->markers[copy->next_marker];
        if (marker.frame > frame || marker.event > event) {
            return;
        }
        if (marker.kind != SC_MARKER_LOADING) {
            marker.type = copy->new_type[marker.type];
        } else if (end_frame < source->frame_count && marker.frames > end_frame - frame) {
            marker.frames = end_frame - frame;
        }
        if (marker.type != ABSENT) {
            sc_builder_mark(copy->builder, marker);
        }
    }
}

static void copy_frames(selection *copy, uint32_t first, uint32_t end) {
    const sc_trace *source = copy->source;
    for (uint32_t frame = first; frame < end; frame++) {
        sc_builder_advance(copy->builder, frame != first);
        for (uint32_t i = source->frame_start[frame]; i < source->frame_start[frame + 1]; i++) {
            copy_markers(copy, frame, i, end);
            sc_event event = source->events[i];
            uint32_t type = copy->new_type[event.type];
            if (type != ABSENT && event.despawn) {
                sc_builder_despawn(copy->builder, type, *object_of(copy, event), event.thread);
            } else if (type != ABSENT) {
                *object_of(copy, event) = sc_builder_spawn(copy->builder, type, event.thread);
            }
        }
        copy_markers(copy, frame, UINT32_MAX, end);
    }
}

bool sc_trace_select_types(const sc_trace *trace, const uint32_t *types, uint32_t count,
                           sc_trace *selected, sc_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (types[i] >= trace->type_count) {
            *selected = (sc_trace){0};
            return sc_fail(error, "the trace has no type %u", types[i]);
        }
    }
    selection copy;
    bool began = begin(&copy, trace);
    if (began) {
        for (uint32_t i = 0; i < count; i++) {
            copy.new_type[types[i]] = sc_builder_add_type(copy.builder, &trace->types[types[i]]);
        }
        copy_frames(&copy, 0, trace->frame_count);
    }
    return finish(&copy, began, selected, error);
}

/* Spawns what is live when frame `first` starts, each object on its own thread. */
static void copy_survivors(selection *copy, uint32_t first) {
    const sc_trace *source = copy->source;
    for (uint32_t i = 0; i < source->frame_start[first]; i++) {
        sc_event event = source->events[i];
        *object_of(copy, event) = event.despawn ? 0 : event.thread + 1U;
    }
    for (uint32_t type = 0; type < source->type_count; type++) {
        for (uint32_t at = copy->first_slot[type]; at < copy->first_slot[type + 1]; at++) {
            if (copy->objects[at] != 0) {
                copy->objects[at] = sc_builder_spawn(copy->builder, type, copy->objects[at] - 1);
            }
        }
    }
    sc_trace *trace = sc_builder_trace(copy->builder);
    trace->first_frame += first;
    if (trace->event_count > 0) {
        sc_builder_add_marker(copy->builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 1});
        sc_builder_advance(copy->builder, 1);
        trace->first_frame--;
    }
}

/* Passes the markers before frame `first`, keeping the rest of any loading that is under way. */
static void skip_markers(selection *copy, uint32_t first, uint32_t end) {
    const sc_trace *source = copy->source;
    uint32_t until = first;
    for (; copy->next_marker < source->marker_count; copy->next_marker++) {
        const sc_marker *marker = &source->markers[copy->next_marker];
        if (marker->frame >= first) {
            break;
        }
        if (marker->kind == SC_MARKER_LOADING && marker->frame + marker->frames > until) {
            until = marker->frame + marker->frames;
        }
    }
    if (until > first) {
        uint32_t frames = (until < end ? until : end) - first;
        sc_builder_mark(copy->builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = frames});
    }
}

bool sc_trace_select_frames(const sc_trace *trace, uint32_t first, uint32_t end, sc_trace *selected,
                            sc_error *error) {
    if (first >= end || end > trace->frame_count) {
        *selected = (sc_trace){0};
        return sc_fail(error, "the trace has no frames %u up to %u", first, end);
    }
    selection copy;
    bool began = begin(&copy, trace);
    if (began) {
        for (uint32_t type = 0; type < trace->type_count; type++) {
            copy.new_type[type] = sc_builder_add_type(copy.builder, &trace->types[type]);
        }
        copy_survivors(&copy, first);
        skip_markers(&copy, first, end);
        copy_frames(&copy, first, end);
    }
    return finish(&copy, began, selected, error);
}
