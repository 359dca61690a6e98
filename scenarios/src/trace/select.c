/* Copies of parts of a stream. Each replays its events into a builder, which renumbers the slots.
 */
#include "trace/stream_parts.h"

#include <scenarios/builder.h>

#include <stdlib.h>

typedef struct excerpt {
    sc_selection wanted;
    sc_builder *builder;
    bool started;
    uint32_t frame; /* of the source, in which the builder is */
    uint32_t next_marker;
} excerpt;

typedef struct chosen_type {
    excerpt *into; /* NULL for a type that is left out */
    uint32_t new_type;
    /* By source slot: the new slot. Before the first frame: a live object's thread + 1. */
    uint32_t *objects;
} chosen_type;

typedef struct selector {
    const sc_outline *source;
    chosen_type *types;
    uint32_t end;   /* of the last selection */
    uint64_t event; /* the next one's number in the source */
} selector;

static void begin(selector *selection, excerpt *part) {
    const sc_outline *source = selection->source;
    part->builder = sc_builder_create(source->name, source->frame_seconds);

    sc_outline *outline = sc_builder_outline(part->builder);
    outline->first_frame = source->first_frame + part->wanted.first;
    outline->thread_count = source->thread_count;
    outline->parallel = source->parallel;
    outline->sliced = source->sliced;
    outline->rate_measured = source->rate_measured;
    outline->lower_bound = source->lower_bound;
    outline->loading_known = true;
    for (uint32_t note = 0; note < source->note_count; note++) {
        sc_builder_note(part->builder, "%s", source->notes[note]);
    }
    const uint32_t *listed = part->wanted.types;
    for (uint32_t i = 0; i < (listed != NULL ? part->wanted.type_count : source->type_count); i++) {
        const uint32_t type = listed != NULL ? listed[i] : i;
        chosen_type *chosen = &selection->types[type];
        free(chosen->objects);
        chosen->into = part;
        chosen->new_type = sc_builder_add_type(part->builder, &source->types[type]);
        chosen->objects = sc_alloc(source->types[type].peak_live, sizeof *chosen->objects);
    }
    selection->end = part->wanted.end > selection->end ? part->wanted.end : selection->end;
}

/* Spawns what is live when the first frame starts, each object on its own thread. */
static void copy_survivors(const selector *selection, excerpt *part) {
    for (uint32_t type = 0; type < selection->source->type_count; type++) {
        const chosen_type *chosen = &selection->types[type];
        for (uint32_t at = 0; chosen->into == part && at < selection->source->types[type].peak_live;
             at++) {
            if (chosen->objects[at] != 0) {
                chosen->objects[at] =
                    sc_builder_spawn(part->builder, chosen->new_type, chosen->objects[at] - 1);
            }
        }
    }
    sc_outline *outline = sc_builder_outline(part->builder);
    if (sc_builder_event_count(part->builder) > 0) {
        sc_builder_add_marker(part->builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 1});
        sc_builder_advance(part->builder, 1);
        outline->first_frame--;
    }
}

/* Passes the markers before the first frame, keeping the rest of any loading that is under way. */
static void skip_markers(const sc_outline *source, excerpt *part) {
    const uint32_t first = part->wanted.first;
    uint32_t until = first;
    for (; part->next_marker < source->marker_count; part->next_marker++) {
        const sc_marker *marker = &source->markers[part->next_marker];
        if (marker->frame >= first) {
            break;
        }
        if (marker->kind == SC_MARKER_LOADING && marker->frame + marker->frames > until) {
            until = marker->frame + marker->frames;
        }
    }
    if (until > first) {
        uint32_t frames = (until < part->wanted.end ? until : part->wanted.end) - first;
        sc_builder_mark(part->builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = frames});
    }
}

static void advance_to(excerpt *part, uint32_t frame) {
    sc_builder_advance(part->builder, frame - part->frame);
    part->frame = frame;
}

/* Brings the copy to a place in the source, with the markers on the way. */
static void catch_up(const selector *selection, excerpt *part, uint32_t frame, uint64_t event) {
    const sc_outline *source = selection->source;
    if (!part->started) {
        part->started = true;
        copy_survivors(selection, part);
        skip_markers(source, part);
    }
    for (; part->next_marker < source->marker_count; part->next_marker++) {
        sc_marker marker = source->markers[part->next_marker];
        if (marker.frame > frame || (marker.frame == frame && marker.event > event)) {
            break;
        }
        const uint32_t left = part->wanted.end - marker.frame;
        if (marker.kind == SC_MARKER_LOADING) {
            const bool cut = part->wanted.end < source->frame_count && marker.frames > left;
            marker.frames = cut ? left : marker.frames;
        } else if (selection->types[marker.type].into == part) {
            marker.type = selection->types[marker.type].new_type;
        } else {
            continue;
        }
        advance_to(part, marker.frame);
        sc_builder_mark(part->builder, marker);
    }
    if (frame != part->frame) {
        advance_to(part, frame);
    }
}

static bool copy_events(void *context, uint32_t frame, const sc_event *events, size_t count) {
    selector *selection = context;
    for (const sc_event *event = events; event < events + count; event++, selection->event++) {
        const chosen_type *chosen = &selection->types[event->type];
        excerpt *part = chosen->into;
        if (part == NULL || frame >= part->wanted.end) {
            continue;
        }
        uint32_t *object = &chosen->objects[event->slot];
        if (frame < part->wanted.first) {
            *object = event->despawn ? 0 : event->thread + 1U;
            continue;
        }
        catch_up(selection, part, frame, selection->event);
        if (event->despawn) {
            sc_builder_despawn(part->builder, chosen->new_type, *object, event->thread);
        } else {
            *object = sc_builder_spawn(part->builder, chosen->new_type, event->thread);
        }
    }
    return frame < selection->end;
}

static bool is_within(sc_stream *stream, sc_selection part, sc_error *error) {
    const sc_outline *source = &stream->trace.outline;
    for (uint32_t i = 0; part.types != NULL && i < part.type_count; i++) {
        if (part.types[i] >= source->type_count) {
            return sc_fail(error, "the trace has no type %u", part.types[i]);
        }
    }
    if (part.first >= part.end || part.end > source->frame_count) {
        return sc_fail(error, "the trace has no frames %u up to %u", part.first, part.end);
    }
    const uint64_t events =
        sc_stream_events_before(stream, part.end) - sc_stream_events_before(stream, part.first);
    if (part.types == NULL && events > SC_MAX_EVENTS) {
        return sc_fail(
            error,
            "%llu events are more than the limit of %d that can be held at once; --frames "
            "keeps a part",
            (unsigned long long)events, SC_MAX_EVENTS);
    }
    return true;
}

/* Ends every builder, and leaves all the traces zeroed unless all are whole. */
static bool finish(const selector *selection, excerpt *excerpts, size_t count, sc_trace *selected,
                   sc_error *error) {
    bool finished = true;
    for (size_t i = 0; i < count; i++) {
        if (finished) {
            catch_up(selection, &excerpts[i], excerpts[i].wanted.end - 1, UINT64_MAX);
            finished = sc_builder_finish(excerpts[i].builder, &selected[i], error);
        } else {
            sc_builder_destroy(excerpts[i].builder);
        }
    }
    for (size_t i = 0; !finished && i < count; i++) {
        sc_trace_free(&selected[i]);
    }
    return finished;
}

bool sc_stream_select(sc_stream *stream, const sc_selection *parts, size_t count,
                      sc_trace *selected, sc_error *error) {
    for (size_t i = 0; i < count; i++) {
        selected[i] = (sc_trace){0};
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_within(stream, parts[i], error)) {
            return false;
        }
    }
    const sc_outline *source = &stream->trace.outline;
    selector selection = {source, .types = sc_alloc(source->type_count, sizeof(chosen_type))};
    excerpt *excerpts = sc_alloc(count, sizeof *excerpts);
    for (size_t i = 0; i < count; i++) {
        excerpts[i] = (excerpt){.wanted = parts[i], .frame = parts[i].first};
        begin(&selection, &excerpts[i]);
    }
    bool whole = sc_stream_play(stream, copy_events, &selection, error);
    if (whole) {
        whole = finish(&selection, excerpts, count, selected, error);
    } else {
        for (size_t i = 0; i < count; i++) {
            sc_builder_destroy(excerpts[i].builder);
        }
    }
    for (uint32_t type = 0; type < source->type_count; type++) {
        free(selection.types[type].objects);
    }
    free(selection.types);
    free(excerpts);
    return whole;
}

bool sc_trace_select(const sc_trace *trace, sc_selection part, sc_trace *selected,
                     sc_error *error) {
    return sc_stream_select(&(sc_stream){.trace = *trace}, &part, 1, selected, error);
}
