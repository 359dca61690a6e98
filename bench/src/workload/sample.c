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

typedef struct sampler {
    pb_workload *workload;
    uint64_t *spawns; /* by type, in play */
    uint32_t *types;  /* the busiest first */
    sc_selection part;
} sampler;

/* Takes the note over. */
static void add_note(sc_outline *outline, char *note) {
    sc_error error;
    pb_warning("%s: %s", outline->name, note);
    (void)sc_outline_add_note(outline, note, &error); /* it has been shown */
    free(note);
}

static bool count_play_spawns(void *context, uint32_t frame, const sc_event *events, size_t count) {
    const sampler *sampling = context;
    for (size_t i = 0; !sampling->workload->outline->loading[frame] && i < count; i++) {
        sampling->spawns[events[i].type] += !events[i].despawn;
    }
    return true;
}

static int by_most_spawns(const void *left, const void *right, void *context) {
    const uint64_t *spawns = context;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    if (spawns[a] != spawns[b]) {
        return spawns[a] > spawns[b] ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static bool choose_types(sampler *sampling) {
    sc_outline *outline = sampling->workload->outline;
    if (outline->type_count <= MOST_TYPES) {
        return true;
    }
    if (!pb_workload_play(sampling->workload, count_play_spawns, sampling)) {
        return false;
    }
    qsort_r(sampling->types, outline->type_count, sizeof *sampling->types, by_most_spawns,
            sampling->spawns);
    uint64_t all = 0;
    uint64_t rest = 0;
    for (uint32_t rank = 0; rank < outline->type_count; rank++) {
        all += sampling->spawns[sampling->types[rank]];
        rest += rank < MOST_TYPES ? 0 : sampling->spawns[sampling->types[rank]];
    }
    sampling->part.type_count = MOST_TYPES;
    add_note(outline,
             sc_format("Only the %d busiest types are measured. The other %" PRIu32 " make %" PRIu64
                       " of the %" PRIu64 " allocations in play; --type chooses others.",
                       MOST_TYPES, outline->type_count - MOST_TYPES, rest, all));
    return true;
}

static bool choose_frames(sampler *sampling, uint32_t most_events) {
    sc_outline *outline = sampling->workload->outline;
    uint32_t *groups = sc_alloc(outline->type_count, sizeof *groups);
    for (uint32_t rank = sampling->part.type_count; rank < outline->type_count; rank++) {
        groups[sampling->types[rank]] = PB_NO_GROUP;
    }
    pb_activity *activity = pb_count_activity(sampling->workload, groups, 1);
    free(groups);
    if (activity == NULL) {
        return false;
    }
    const pb_stretch kept =
        pb_middle_of_play(outline, activity, (pb_replay_cost){.per_event = 1}, most_events);
    free(activity);
    if (kept.work != kept.all_work) {
        sampling->part.first = kept.first;
        sampling->part.end = kept.end;
        add_note(outline,
                 sc_format("Only %s %" PRId64 " to %" PRId64 " are measured, with %" PRIu64
                           " of the %" PRIu64 " events in play; --frames chooses others.",
                           outline->sliced ? "slices" : "frames", outline->first_frame + kept.first,
                           outline->first_frame + kept.end - 1, kept.work, kept.all_work));
    }
    return true;
}

static bool sample(sampler *sampling, const pb_workload_request *request, bool quick) {
    if (request->types.count == 0 && !choose_types(sampling)) {
        return false;
    }
    if (!request->has_frames && !choose_frames(sampling, quick ? MOST_QUICK_EVENTS : MOST_EVENTS)) {
        return false;
    }
    return pb_workload_keep(sampling->workload, sampling->part, NULL);
}

bool pb_sample_recording(pb_workload *workload, const pb_workload_request *request, bool quick) {
    const sc_outline *outline = workload->outline;
    const uint32_t count = outline->type_count;
    if (count == 0 || outline->types[0].origin != SC_ORIGIN_CALL_SITE) {
        return true;
    }
    sampler sampling = {workload, sc_alloc(count, sizeof *sampling.spawns),
                        sc_alloc(count, sizeof *sampling.types),
                        .part = {.type_count = count, .end = outline->frame_count}};
    sampling.part.types = sampling.types;
    for (uint32_t type = 0; type < count; type++) {
        sampling.types[type] = type;
    }
    const bool sampled = sample(&sampling, request, quick);
    free(sampling.spawns);
    free(sampling.types);
    return sampled;
}
