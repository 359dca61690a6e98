#include "tune/trial.h"

#include "measure/measure.h"
#include "system/message.h"
#include "workload/play.h"

#include <stdlib.h>
#include <string.h>

/* Work is counted in events and updates, each of which takes some nanoseconds. */
enum {
    ALLOCATION_WORK = 500000,
    LAYOUT_WORK = 2000000,
    CURVE_WORK = 8000000,
    FRAME_WORK = 8, /* reading the clock twice */
    BYTES_A_WORK = 256,
    QUICK_DIVISOR = 4
};

typedef enum piece {
    ALLOCATION,
    LAYOUT,
    CURVE,
    PIECE_COUNT
} piece;

/* The frames of this run that the trial needs for that piece; none if it needs none. */
static pb_stretch choose(const pb_trial *trial, piece wanted, const pb_playthrough *run,
                         const pb_activity *activity, uint64_t divisor) {
    const sc_outline *outline = run->workload.outline;
    const uint64_t event_work = 1 + trial->source.size / BYTES_A_WORK; /* a get writes it all */
    if (wanted != CURVE) {
        return pb_middle_of_play(outline, activity,
                                 (pb_replay_cost){FRAME_WORK, event_work, wanted == LAYOUT},
                                 (wanted == LAYOUT ? LAYOUT_WORK : ALLOCATION_WORK) / divisor);
    }
    uint64_t work = 0;
    for (uint32_t frame = 0; frame < outline->frame_count; frame++) {
        work +=
            FRAME_WORK + event_work * ((uint64_t)activity[frame].spawns + activity[frame].despawns);
    }
    const bool fits =
        work <= CURVE_WORK / divisor && outline->frame_count <= PB_MAX_MEASURED_FRAMES;
    return (pb_stretch){.end = fits && pb_play_frames(run) > 0 ? outline->frame_count : 0};
}

static bool cut_pieces(pb_trials *trials, const pb_study *study, size_t r, piece wanted,
                       const pb_activity *activity, bool quick) {
    const pb_playthrough *run = &study->runs[r];
    sc_selection *parts = sc_alloc(trials->count, sizeof *parts);
    size_t *owners = sc_alloc(trials->count, sizeof *owners);
    size_t count = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const pb_trial *trial = &trials->items[i];
        if (r == (wanted == CURVE ? trial->runs.highest_demand : trial->runs.most_play_spawns) &&
            (wanted != LAYOUT || trial->candidates.swept) &&
            (wanted != CURVE || trial->has_curve)) {
            const pb_stretch kept =
                choose(trial, wanted, run, activity + i * run->workload.outline->frame_count,
                       quick ? QUICK_DIVISOR : 1);
            parts[count] =
                (sc_selection){&study->types[trial->type].in_run[r], 1, kept.first, kept.end};
            owners[count] = i;
            count += kept.end > 0;
        }
    }
    sc_trace *traces = sc_alloc(count, sizeof *traces);
    sc_error error;
    const bool made = count == 0 ||
                      sc_stream_select(run->workload.stream, parts, count, traces, &error) ||
                      pb_error("%s: %s", run->label, error.message);
    for (size_t i = 0; made && i < count; i++) {
        pb_trial *trial = &trials->items[owners[i]];
        traces[i].outline.types[0].size = trial->source.size;
        traces[i].outline.parallel &= (trial->source.traits & SC_TRAIT_CROSSES_THREADS) != 0;
        *(wanted == CURVE    ? &trial->curve
          : wanted == LAYOUT ? &trial->layout
                             : &trial->allocation) = traces[i];
        if (wanted != CURVE) {
            pb_drop_unfit(&trial->candidates, &traces[i]);
        }
    }
    free(traces);
    free(owners);
    free(parts);
    return made;
}

bool pb_trials_cut(pb_trials *trials, const pb_study *study, bool quick) {
    bool made = true;
    for (size_t r = 0; made && trials->count > 0 && r < study->run_count; r++) {
        const pb_workload *workload = &study->runs[r].workload;
        const size_t bytes = workload->outline->type_count * sizeof(uint32_t);
        uint32_t *groups = memset(sc_alloc(bytes, 1), 0xFF, bytes); /* PB_NO_GROUP */
        for (uint32_t i = 0; i < trials->count; i++) {
            const uint32_t index = study->types[trials->items[i].type].in_run[r];
            if (index != PB_ABSENT) {
                groups[index] = i;
            }
        }
        pb_activity *activity = pb_count_activity(workload, groups, trials->count);
        made = activity != NULL;
        for (piece wanted = 0; made && wanted < PIECE_COUNT; wanted++) {
            made = cut_pieces(trials, study, r, wanted, activity, quick);
        }
        free(activity);
        free(groups);
    }
    return made;
}

void pb_trials_destroy(pb_trials *trials) {
    for (size_t i = 0; i < trials->count; i++) {
        sc_trace_free(&trials->items[i].allocation);
        sc_trace_free(&trials->items[i].layout);
        sc_trace_free(&trials->items[i].curve);
    }
    free(trials->items);
    *trials = (pb_trials){0};
}
