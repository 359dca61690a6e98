/* What it takes to time one type: its own events, cut out of the game's runs so that those can be
 * let go of, and short enough to replay some hundred times. */
#ifndef BENCH_TUNE_TRIAL_H
#define BENCH_TUNE_TRIAL_H

#include "tune/candidates.h"
#include "tune/usage.h"

typedef struct pb_trial {
    rp_tuned_type *type;
    pb_candidates candidates;
    /* A trace without frames is not measured. */
    sc_trace allocation; /* a stretch of play, for gets and returns */
    sc_trace layout;     /* a stretch of play, for updates */
    sc_trace curve;      /* the whole run with the highest peak */
} pb_trial;

typedef struct pb_trials {
    pb_trial *items;
    size_t count;
} pb_trials;

void pb_trial_init(pb_trial *trial, rp_tuned_type *type, const pb_game *game,
                   const pb_game_type *source, pb_notable_runs runs, bool quick);
void pb_trials_destroy(pb_trials *trials);

#endif
