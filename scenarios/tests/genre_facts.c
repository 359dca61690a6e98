#include "genre_facts.h"

#include <string.h>

void check_between(double value, double low, double high, const char *what, int line) {
    if (!(value >= low && value <= high)) {
        fail_msg("line %d: %s is %g, not from %g to %g", line, what, value, low, high);
    }
}

sc_trace simulate_genre(const char *name, double scale, double seconds, uint64_t seed) {
    const sc_simulation simulation = {.scale = scale, .seconds = seconds, .seed = seed};
    sc_trace trace = {0};
    sc_error error;
    if (!sc_genre_find(name)->simulate(&simulation, &trace, &error)) {
        fail_msg("%s", error.message);
    }
    return trace;
}

uint32_t type_index(const sc_trace *trace, const char *name) {
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        if (strcmp(trace->outline.types[type].name, name) == 0) {
            return type;
        }
    }
    fail_msg("%s has no type %s", trace->outline.name, name);
    return 0;
}

const sc_type *type_named(const sc_trace *trace, const char *name) {
    return &trace->outline.types[type_index(trace, name)];
}

static uint32_t events_in_frame(const sc_trace *trace, uint32_t frame, uint32_t type,
                                bool despawn) {
    uint32_t count = 0;
    for (uint32_t at = trace->frame_start[frame]; at < trace->frame_start[frame + 1]; at++) {
        count += trace->events[at].type == type && trace->events[at].despawn == despawn;
    }
    return count;
}

uint32_t spawns_in_frame(const sc_trace *trace, uint32_t frame, uint32_t type) {
    return events_in_frame(trace, frame, type, false);
}

uint32_t despawns_in_frame(const sc_trace *trace, uint32_t frame, uint32_t type) {
    return events_in_frame(trace, frame, type, true);
}

void count_live(const sc_trace *trace, uint32_t frame, uint32_t *live) {
    for (uint32_t at = trace->frame_start[frame]; at < trace->frame_start[frame + 1]; at++) {
        live[trace->events[at].type] += trace->events[at].despawn ? UINT32_MAX : 1;
    }
}

const sc_marker *marker_in_frame(const sc_trace *trace, uint32_t frame, sc_marker_kind kind,
                                 uint32_t type) {
    for (uint32_t index = 0; index < trace->outline.marker_count; index++) {
        const sc_marker *marker = &trace->outline.markers[index];
        if (marker->frame == frame && marker->kind == kind && marker->type == type) {
            return marker;
        }
    }
    return NULL;
}
