#include "tune/trial.h"

#include "measure/measure.h"
#include "system/memory.h"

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

/* Selecting from a sound trace can fail only for lack of memory. */
static sc_trace type_alone(const pb_game *game, const pb_game_type *source, size_t run) {
    sc_trace alone;
    sc_error error;
    if (!sc_trace_select_types(&game->runs[run].trace, &source->in_run[run], 1, &alone, &error)) {
        pb_out_of_memory();
    }
    alone.types[0].size = source->merged.size;
    alone.parallel = alone.parallel && (source->merged.traits & SC_TRAIT_CROSSES_THREADS) != 0;
    return alone;
}

/* A get writes the whole object. */
static uint64_t event_work(const sc_trace *alone) {
    return 1 + alone->types[0].size / BYTES_A_WORK;
}

static uint32_t play_events(const sc_trace *alone, const pb_playthrough *run, uint32_t frame) {
    return pb_is_play_frame(run, frame) ? alone->frame_start[frame + 1] - alone->frame_start[frame]
                                        : 0;
}

/* For frames 0 to frame_count: the work in the play frames before each. */
static uint64_t *running_work(const sc_trace *alone, const pb_playthrough *run, bool with_updates) {
    uint64_t *work = pb_alloc((size_t)alone->frame_count + 1, sizeof *work);
    uint64_t live = 0;
    for (uint32_t frame = 0; frame < alone->frame_count; frame++) {
        const uint32_t first = alone->frame_start[frame];
        const uint32_t end = alone->frame_start[frame + 1];
        for (uint32_t i = first; i < end; i++) {
            live = alone->events[i].despawn ? live - 1 : live + 1;
        }
        const uint64_t here =
            FRAME_WORK + (end - first) * event_work(alone) + (with_updates ? live : 0);
        work[frame + 1] = work[frame] + (pb_is_play_frame(run, frame) ? here : 0);
    }
    return work;
}

/* The play frame by which half of the play frames' events have happened. */
static uint32_t middle_frame(const sc_trace *alone, const pb_playthrough *run) {
    uint64_t before = 0;
    uint64_t after = 0;
    uint32_t first = 0;
    uint32_t last = alone->frame_count - 1;
    while (first < last) {
        if (before + play_events(alone, run, first) <= after + play_events(alone, run, last)) {
            before += play_events(alone, run, first++);
        } else {
            after += play_events(alone, run, last--);
        }
    }
    return first;
}

/* All of play, or a stretch of about `most_work` around the middle of its events. */
static sc_trace stretch_of_play(const sc_trace *alone, const pb_playthrough *run, bool with_updates,
                                uint64_t most_work) {
    uint64_t *work = running_work(alone, run, with_updates);
    uint32_t first = middle_frame(alone, run);
    uint32_t end = first + 1;
    for (bool widened = true; widened && work[end] - work[first] < most_work;) {
        const bool earlier = work[first] > 0;
        const bool later = work[end] < work[alone->frame_count];
        first -= earlier;
        end += later;
        widened = earlier || later;
    }
    free(work);
    sc_trace stretch;
    sc_error error;
    if (!sc_trace_select_frames(alone, first, end, &stretch, &error)) {
        pb_out_of_memory();
    }
    return stretch;
}

void pb_trial_init(pb_trial *trial, rp_tuned_type *type, const pb_game *game,
                   const pb_game_type *source, pb_notable_runs runs, bool quick) {
    *trial =
        (pb_trial){.type = type, .candidates = pb_candidates_for(&source->merged, &type->usage)};
    const uint64_t divisor = quick ? QUICK_DIVISOR : 1;
    const pb_playthrough *busiest = &game->runs[runs.most_play_spawns];
    sc_trace alone = type_alone(game, source, runs.most_play_spawns);
    trial->allocation = stretch_of_play(&alone, busiest, false, ALLOCATION_WORK / divisor);
    if (trial->candidates.swept) {
        trial->layout = stretch_of_play(&alone, busiest, true, LAYOUT_WORK / divisor);
    }

    if (runs.highest_peak != runs.most_play_spawns) {
        sc_trace_free(&alone);
        alone = type_alone(game, source, runs.highest_peak);
    }
    trial->curve = alone;
    const uint64_t frames = trial->curve.frame_count;
    if (alone.event_count * event_work(&alone) + FRAME_WORK * frames > CURVE_WORK / divisor ||
        frames > PB_MAX_MEASURED_FRAMES || pb_play_frames(&game->runs[runs.highest_peak]) == 0) {
        sc_trace_free(&trial->curve);
    }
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
