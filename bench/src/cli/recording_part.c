#include "cli/recording_part.h"

#include "system/memory.h"
#include "system/message.h"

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

/* The caller frees the flags. */
static bool *loading_frames(const sc_trace *trace) {
    bool *loading = pb_alloc((size_t)trace->frame_count + 1, sizeof *loading);
    sc_trace_loading_frames(trace, loading);
    return loading;
}

static uint32_t *play_spawns_by_type(const sc_trace *trace) {
    bool *loading = loading_frames(trace);
    uint32_t *spawns = pb_alloc(trace->type_count, sizeof *spawns);
    for (uint32_t frame = 0; frame < trace->frame_count; frame++) {
        for (uint32_t i = trace->frame_start[frame];
             !loading[frame] && i < trace->frame_start[frame + 1]; i++) {
            spawns[trace->events[i].type] += !trace->events[i].despawn;
        }
    }
    free(loading);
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

/* For frames 0 to frame_count: the events in the play frames before each. */
static uint32_t *running_play_events(const sc_trace *trace) {
    bool *loading = loading_frames(trace);
    uint32_t *before = pb_alloc((size_t)trace->frame_count + 1, sizeof *before);
    for (uint32_t frame = 0; frame < trace->frame_count; frame++) {
        const uint32_t events = trace->frame_start[frame + 1] - trace->frame_start[frame];
        before[frame + 1] = before[frame] + (loading[frame] ? 0 : events);
    }
    free(loading);
    return before;
}

static bool keep_middle_of_play(sc_trace *trace, uint32_t most_events, sc_error *error) {
    uint32_t *before = running_play_events(trace);
    const uint32_t all = before[trace->frame_count];
    if (all <= most_events) {
        free(before);
        return true;
    }
    const uint32_t skipped = (all - most_events) / 2;
    uint32_t first = 0;
    while (before[first + 1] <= skipped) {
        first++;
    }
    uint32_t end = first + 1;
    while (before[end] < skipped + most_events) {
        end++;
    }
    const uint32_t events = before[end] - before[first];
    free(before);
    sc_trace part;
    return events == all ||
           (sc_trace_select_frames(trace, first, end, &part, error) &&
            replace_with_part(
                trace, &part,
                pb_format("Only frames %" PRId64 " to %" PRId64 " are measured, with %" PRIu32
                          " of the %" PRIu32 " events in play; --frames chooses others.",
                          trace->first_frame + first, trace->first_frame + end - 1, events, all),
                error));
}

bool pb_keep_recording_part(sc_trace *trace, const pb_workload_options *options, bool quick) {
    if (trace->type_count == 0 || trace->types[0].origin != SC_ORIGIN_CALL_SITE) {
        return true;
    }
    const bool types_chosen = options->args != NULL && pb_arg_given(options->args, "type");
    sc_error error;
    return ((types_chosen || keep_busiest_types(trace, &error)) &&
            (options->has_frames ||
             keep_middle_of_play(trace, quick ? MOST_QUICK_EVENTS : MOST_EVENTS, &error))) ||
           pb_error("%s", error.message);
}
