#include "workload/sample.h"

#include "system/message.h"
#include "workload/play.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_TYPES = 64,
    MOST_EVENTS = 2000000,
    MOST_QUICK_EVENTS = 500000
};

/* Takes the part and the note over. */
static bool replace_with_part(sc_trace *trace, sc_trace *part, char *note, sc_error *error) {
    sc_trace_free(trace);
    *trace = *part;
    pb_warning("%s: %s", trace->name, note);
    const bool added = sc_trace_add_note(trace, note, error);
    free(note);
    return added;
}

static uint32_t *play_spawns_by_type(const sc_trace *trace) {
    uint32_t *spawns = pb_alloc(trace->type_count, sizeof *spawns);
    for (uint32_t frame = 0; frame < trace->frame_count; frame++) {
        for (uint32_t i = trace->frame_start[frame];
             !trace->loading[frame] && i < trace->frame_start[frame + 1]; i++) {
            spawns[trace->events[i].type] += !trace->events[i].despawn;
        }
    }
    return spawns;
}

static int by_most_spawns(const void *left, const void *right, void *context) {
    const uint32_t *spawns = context;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    if (spawns[a] != spawns[b]) {
        return spawns[a] > spawns[b] ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static bool keep_busiest_types(sc_trace *trace, sc_error *error) {
    if (trace->type_count <= MOST_TYPES) {
        return true;
    }
    uint32_t *spawns = play_spawns_by_type(trace);
    uint32_t *types = pb_alloc(trace->type_count, sizeof *types);
    for (uint32_t type = 0; type < trace->type_count; type++) {
        types[type] = type;
    }
    qsort_r(types, trace->type_count, sizeof *types, by_most_spawns, spawns);
    uint64_t all = 0;
    uint64_t rest = 0;
    for (uint32_t rank = 0; rank < trace->type_count; rank++) {
        all += spawns[types[rank]];
        rest += rank < MOST_TYPES ? 0 : spawns[types[rank]];
    }
    sc_trace part;
    const bool kept =
        sc_trace_select_types(trace, types, MOST_TYPES, &part, error) &&
        replace_with_part(trace, &part,
                          pb_format("Only the %d busiest types are measured. The other %" PRIu32
                                    " make %" PRIu64 " of the %" PRIu64
                                    " allocations in play; --type chooses others.",
                                    MOST_TYPES, trace->type_count - MOST_TYPES, rest, all),
                          error);
    free(types);
    free(spawns);
    return kept;
}

static bool keep_middle_of_play(sc_trace *trace, uint32_t most_events, sc_error *error) {
    const pb_stretch kept = pb_middle_of_play(trace, (pb_work){.per_event = 1}, most_events);
    sc_trace part;
    return kept.work == kept.all_work ||
           (sc_trace_select_frames(trace, kept.first, kept.end, &part, error) &&
            replace_with_part(
                trace, &part,
                pb_format("Only frames %" PRId64 " to %" PRId64 " are measured, with %" PRIu64
                          " of the %" PRIu64 " events in play; --frames chooses others.",
                          trace->first_frame + kept.first, trace->first_frame + kept.end - 1,
                          kept.work, kept.all_work),
                error));
}

bool pb_sample_recording(sc_trace *trace, const pb_workload_request *request, bool quick) {
    if (trace->type_count == 0 || trace->types[0].origin != SC_ORIGIN_CALL_SITE) {
        return true;
    }
    sc_error error;
    return ((request->types.count > 0 || keep_busiest_types(trace, &error)) &&
            (request->has_frames ||
             keep_middle_of_play(trace, quick ? MOST_QUICK_EVENTS : MOST_EVENTS, &error))) ||
           pb_error("%s", error.message);
}
