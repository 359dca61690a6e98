#include "trace/check.h"

#include <scenarios/limits.h>

#include <inttypes.h>
#include <stdlib.h>

static int compare_markers(const void *left, const void *right, void *context) {
    const sc_marker *a = (const sc_marker *)context + *(const uint32_t *)left;
    const sc_marker *b = (const sc_marker *)context + *(const uint32_t *)right;
    if (a->frame != b->frame) {
        return a->frame < b->frame ? -1 : 1;
    }
    if (a->event != b->event) {
        return a->event < b->event ? -1 : 1;
    }
    return (a > b) - (a < b);
}

void sc_outline_sort_markers(sc_outline *outline) {
    const uint32_t count = outline->marker_count;
    if (count < 2) {
        return;
    }
    uint32_t *order = sc_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    qsort_r(order, count, sizeof *order, compare_markers, outline->markers);
    sc_marker *sorted = sc_alloc(count, sizeof *sorted);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = outline->markers[order[i]];
    }
    free(order);
    free(outline->markers);
    outline->markers = sorted;
}

void sc_outline_flag_loading(sc_outline *outline) {
    uint64_t loading_until = 0;
    uint32_t next = 0;
    for (uint32_t frame = 0; frame < outline->frame_count; frame++) {
        for (; next < outline->marker_count && outline->markers[next].frame <= frame; next++) {
            const sc_marker *marker = &outline->markers[next];
            uint64_t end = (uint64_t)marker->frame + marker->frames;
            if (marker->kind == SC_MARKER_LOADING && end > loading_until) {
                loading_until = end;
            }
        }
        outline->loading[frame] = frame < loading_until;
    }
}

static bool check_type(const sc_type *type, sc_error *error) {
    if (type->name[0] == '\0') {
        return sc_fail(error, "a type has no name");
    }
    if (type->size == 0) {
        return sc_fail(error, "'%.200s' has a size of 0", type->name);
    }
    if (type->traits > SC_TRAITS_KNOWN) {
        return sc_fail(error, "'%.200s' has a trait that this version does not know", type->name);
    }
    if (type->cap != 0 && type->peak_live > type->cap) {
        return sc_fail(error, "'%.200s' has %" PRIu32 " live objects, above its cap of %" PRIu32,
                       type->name, type->peak_live, type->cap);
    }
    if ((uint64_t)type->prewarm * type->size > SC_MAX_LIVE_BYTES) {
        return sc_fail(error, "the prewarm of '%.200s' passes the limit of %d GiB", type->name,
                       (int)(SC_MAX_LIVE_BYTES >> 30));
    }
    if (!(type->cost_ns >= 0 && type->cost_ns <= SC_MAX_COST_NS)) {
        return sc_fail(error, "the cost of '%.200s' is not between 0 and 10 s", type->name);
    }
    if ((unsigned)type->origin > SC_ORIGIN_ENGINE) {
        return sc_fail(error, "'%.200s' has an unknown origin", type->name);
    }
    return true;
}

static bool check_live_bytes(const sc_trace *trace, sc_error *error) {
    if (sc_trace_peak_live_bytes(trace) > SC_MAX_LIVE_BYTES) {
        return sc_fail(error, "the live objects pass the limit of %d GiB",
                       (int)(SC_MAX_LIVE_BYTES >> 30));
    }
    return true;
}

/* `done` is the end of the previous bulk return. */
static bool marker_fits(const sc_trace *trace, const sc_marker *marker, uint32_t *done) {
    if ((unsigned)marker->kind > SC_MARKER_BULK_RETURN ||
        marker->frame >= trace->outline.frame_count || marker->event > trace->event_count ||
        marker->frames > SC_MAX_FRAMES ||
        (marker->kind != SC_MARKER_LOADING && marker->type >= trace->outline.type_count)) {
        return false;
    }
    if (marker->kind != SC_MARKER_BULK_RETURN) {
        return marker->kind == SC_MARKER_LOADING ||
               (uint64_t)marker->count * trace->outline.types[marker->type].size <=
                   SC_MAX_LIVE_BYTES;
    }
    if (marker->event < *done || marker->event < trace->frame_start[marker->frame] ||
        (uint64_t)marker->event + marker->count > trace->frame_start[marker->frame + 1]) {
        return false;
    }
    *done = marker->event + marker->count;
    for (uint32_t i = marker->event; i < *done; i++) {
        sc_event event = trace->events[i];
        if (!event.despawn || event.type != marker->type ||
            event.thread != trace->events[marker->event].thread) {
            return false;
        }
    }
    return true;
}

/* The type that a bulk return's first event has, where that is not the marker's own; or NULL. */
static const char *other_type_at(const sc_trace *trace, const sc_marker *marker) {
    const sc_outline *outline = &trace->outline;
    if (marker->kind != SC_MARKER_BULK_RETURN || marker->type >= outline->type_count ||
        marker->event >= trace->event_count) {
        return NULL;
    }
    const sc_event event = trace->events[marker->event];
    return event.despawn && event.type != marker->type ? outline->types[event.type].name : NULL;
}

static bool fail_marker(const sc_trace *trace, const sc_marker *marker, sc_error *error) {
    const int64_t frame = trace->outline.first_frame + marker->frame;
    const char *other = other_type_at(trace, marker);
    if (other == NULL) {
        return sc_fail(error, "the marker in frame %" PRId64 " does not fit the events", frame);
    }
    return sc_fail(error,
                   "the marker in frame %" PRId64 " returns every '%.200s', but the events there "
                   "are of '%.200s'; a type that is renamed in the rows must be renamed in its "
                   "type|name= record too",
                   frame, trace->outline.types[marker->type].name, other);
}

static bool check_markers(const sc_trace *trace, sc_error *error) {
    uint32_t done = 0;
    for (uint32_t i = 0; i < trace->outline.marker_count; i++) {
        if (!marker_fits(trace, &trace->outline.markers[i], &done)) {
            return fail_marker(trace, &trace->outline.markers[i], error);
        }
    }
    return true;
}

/* A replay runs a parallel trace's threads side by side within a frame, and answers a bulk return
 * by resetting the pool, so a false claim of either would corrupt it. */
typedef struct ownership {
    uint32_t first_object;
    uint32_t live[2]; /* by the thread that spawned them; only these two can return in bulk */
} ownership;

typedef struct birth {
    uint32_t frame;
    uint32_t thread;
} birth;

static bool follow_owners(const sc_trace *trace, ownership *types, birth *births, sc_error *error) {
    const sc_marker *marker = trace->outline.markers;
    uint32_t markers_left = trace->outline.marker_count;
    uint32_t bulk_end = 0;
    uint32_t frame = 0;
    for (uint32_t i = 0; i < trace->event_count; i++) {
        while (trace->frame_start[frame + 1] <= i) {
            frame++;
        }
        sc_event event = trace->events[i];
        ownership *type = &types[event.type];
        bool whole = true;
        for (; markers_left > 0 && (marker->kind != SC_MARKER_BULK_RETURN || marker->event <= i);
             marker++, markers_left--) {
            if (marker->kind == SC_MARKER_BULK_RETURN && marker->count > 0) {
                whole = event.thread < 2 && type->live[event.thread] == marker->count;
                bulk_end = i + marker->count;
            }
        }
        birth *born = &births[type->first_object + event.slot];
        if (!event.despawn) {
            *born = (birth){frame, event.thread};
        }
        if (born->thread < 2 && event.despawn) {
            type->live[born->thread]--;
        } else if (born->thread < 2) {
            type->live[born->thread]++;
        }
        bool moved = born->thread != event.thread;
        if (!whole || (moved && i < bulk_end)) {
            return sc_fail(error, "the bulk return in frame %" PRId64 " is not of all live objects",
                           trace->outline.first_frame + frame);
        }
        if (trace->outline.parallel &&
            (trace->outline.thread_count != 2 || (moved && born->frame == frame))) {
            return sc_fail(error, "the events of frame %" PRId64 " cannot run on two threads",
                           trace->outline.first_frame + frame);
        }
    }
    return true;
}

static bool check_owners(const sc_trace *trace, sc_error *error) {
    bool needed = trace->outline.parallel;
    for (uint32_t i = 0; i < trace->outline.marker_count; i++) {
        needed |= trace->outline.markers[i].kind == SC_MARKER_BULK_RETURN;
    }
    if (!needed) {
        return true;
    }
    ownership *types = sc_alloc(trace->outline.type_count + 1, sizeof *types);

    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        types[type + 1].first_object =
            types[type].first_object + trace->outline.types[type].peak_live;
    }
    birth *births = sc_alloc(types[trace->outline.type_count].first_object + 1, sizeof *births);
    const bool followed = follow_owners(trace, types, births, error);
    free(births);
    free(types);
    return followed;
}

bool sc_trace_check(const sc_trace *trace, sc_error *error) {
    if (!(trace->outline.frame_seconds >= SC_MIN_FRAME_SECONDS &&
          trace->outline.frame_seconds <= SC_MAX_FRAME_SECONDS)) {
        return sc_fail(error, "a frame must last between a microsecond and an hour");
    }
    if (trace->outline.first_frame < -SC_MAX_FRAME_NUMBER ||
        trace->outline.first_frame > SC_MAX_FRAME_NUMBER) {
        return sc_fail(error, "the first frame's number is too large");
    }
    uint64_t sum_of_peaks = 0;
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        if (!check_type(&trace->outline.types[type], error)) {
            return false;
        }
        sum_of_peaks +=
            (uint64_t)trace->outline.types[type].peak_live * trace->outline.types[type].size;
    }
    if (sum_of_peaks > SC_MAX_LIVE_BYTES && !check_live_bytes(trace, error)) {
        return false;
    }
    if (!check_markers(trace, error)) {
        return false;
    }
    return check_owners(trace, error);
}
