#include "tune/trial.h"

#include "measure/measure.h"
#include "system/message.h"
#include "workload/play.h"

#include <stdlib.h>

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
    return (pb_stretch){.end = fits && run->phases.play_frames > 0 ? outline->frame_count : 0};
}

static bool needs_piece(const pb_trial *trial, piece wanted, size_t run) {
    if (wanted == CURVE) {
        return trial->has_curve && run == trial->runs.highest_demand;
    }
    return run == trial->runs.most_play_spawns && (wanted == ALLOCATION || trial->candidates.swept);
}

/* Takes the trace over. */
static void keep_piece(pb_trial *trial, piece wanted, sc_trace *trace) {
    sc_trace *const places[PIECE_COUNT] = {
        [ALLOCATION] = &trial->allocation, [LAYOUT] = &trial->layout, [CURVE] = &trial->curve};
    trace->outline.types[0].size = trial->source.size;
    trace->outline.parallel &= (trial->source.traits & SC_TRAIT_CROSSES_THREADS) != 0;
    *places[wanted] = *trace;
    if (wanted != CURVE) {
        pb_drop_unfit(&trial->candidates, trace);
    }
}

/* `owners` has the trial of each part. */
static bool cut_parts(const pb_playthrough *run, const sc_selection *parts, pb_trial *const *owners,
                      size_t count, piece wanted) {
    if (count == 0) {
        return true;
    }
    sc_trace *traces = sc_alloc(count, sizeof *traces);
    sc_error error;
    if (!sc_stream_select(run->workload.stream, parts, count, traces, &error)) {
        free(traces);
        return pb_error("%s: %s", run->label, error.message);
    }
    for (size_t i = 0; i < count; i++) {
        keep_piece(owners[i], wanted, &traces[i]);
    }
    free(traces);
    return true;
}

static bool cut_pieces(pb_trials *trials, const pb_study *study, size_t r, piece wanted,
                       const pb_activity *activity, bool quick) {
    const pb_playthrough *run = &study->runs[r];
    sc_selection *parts = sc_alloc(trials->count, sizeof *parts);
    pb_trial **owners = sc_alloc(trials->count, sizeof(pb_trial *));
    size_t count = 0;
    for (size_t i = 0; i < trials->count; i++) {
        pb_trial *trial = &trials->items[i];
        if (!needs_piece(trial, wanted, r)) {
            continue;
        }
        const pb_stretch kept =
            choose(trial, wanted, run, activity + i * run->workload.outline->frame_count,
                   quick ? QUICK_DIVISOR : 1);
        if (kept.end > 0) {
            parts[count] =
                (sc_selection){&study->types[trial->type].in_run[r], 1, kept.first, kept.end};
            owners[count] = trial;
            count++;
        }
    }
    const bool made = cut_parts(run, parts, owners, count, wanted);
    free((void *)owners);
    free(parts);
    return made;
}

/* Each trial's activity in each frame of the run; NULL after reporting. */
static pb_activity *count_activity(const pb_trials *trials, const pb_study *study, size_t r) {
    const pb_workload *workload = &study->runs[r].workload;
    uint32_t *groups = sc_alloc(workload->outline->type_count, sizeof *groups);
    for (uint32_t t = 0; t < workload->outline->type_count; t++) {
        groups[t] = PB_NO_GROUP;
    }
    for (uint32_t i = 0; i < trials->count; i++) {
        const uint32_t index = study->types[trials->items[i].type].in_run[r];
        if (index != PB_ABSENT) {
            groups[index] = i;
        }
    }
    pb_activity *activity = pb_count_activity(workload, groups, trials->count);
    free(groups);
    return activity;
}

bool pb_trials_cut(pb_trials *trials, const pb_study *study, bool quick) {
    bool made = true;
    for (size_t r = 0; made && trials->count > 0 && r < study->run_count; r++) {
        pb_activity *activity = count_activity(trials, study, r);
        made = activity != NULL;
        for (piece wanted = 0; made && wanted < PIECE_COUNT; wanted++) {
            made = cut_pieces(trials, study, r, wanted, activity, quick);
        }
        free(activity);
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
