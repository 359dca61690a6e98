/* What it takes to time one type: its own events, cut out of the game's runs so that those can be
 * let go of, and short enough to replay some hundred times. */
#ifndef BENCH_TUNE_TRIAL_H
#define BENCH_TUNE_TRIAL_H

#include "tune/candidates.h"
#include "tune/usage.h"

typedef struct pb_trial {
    size_t type;    /* in the study and the scenario */
    sc_type source; /* without its texts */
    pb_notable_runs runs;
    pb_candidates candidates;
    bool has_curve;
    /* A trace without frames is not measured. */
    sc_trace allocation; /* a stretch of play, for gets and returns */
    sc_trace layout;     /* a stretch of play, for updates */
    sc_trace curve;      /* the whole run with the highest peak */
} pb_trial;

typedef struct pb_trials {
    pb_trial *items;
    size_t count;
} pb_trials;

/* Cuts the traces of trials that have all else. Gives false after reporting. */
bool pb_trials_cut(pb_trials *trials, const pb_study *study, bool quick);
void pb_trials_destroy(pb_trials *trials);

#endif
