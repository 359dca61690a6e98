#include "tune/trial.h"

#include "measure/measure.h"
#include "system/memory.h"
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

static sc_trace stretch_of_play(const sc_trace *alone, bool with_updates, uint64_t most_work) {
    const pb_work cost = {FRAME_WORK, event_work(alone), with_updates};
    const pb_stretch kept = pb_middle_of_play(alone, cost, most_work);
    sc_trace stretch;
    sc_error error;
    if (!sc_trace_select_frames(alone, kept.first, kept.end, &stretch, &error)) {
        pb_out_of_memory();
    }
    return stretch;
}

void pb_trial_init(pb_trial *trial, rp_tuned_type *type, const pb_game *game,
                   const pb_game_type *source, pb_notable_runs runs, bool quick) {
    *trial =
        (pb_trial){.type = type, .candidates = pb_candidates_for(&source->merged, &type->usage)};
    const uint64_t divisor = quick ? QUICK_DIVISOR : 1;
    sc_trace alone = type_alone(game, source, runs.most_play_spawns);
    trial->allocation = stretch_of_play(&alone, false, ALLOCATION_WORK / divisor);
    if (trial->candidates.swept) {
        trial->layout = stretch_of_play(&alone, true, LAYOUT_WORK / divisor);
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
