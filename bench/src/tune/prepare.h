/* Everything about a game that takes no clock: usage, sizes, and the verdicts that follow from
 * them. */
#ifndef BENCH_TUNE_PREPARE_H
#define BENCH_TUNE_PREPARE_H

#include "tune/study.h"
#include "tune/trial.h"

typedef struct pb_tune_settings {
    double initial_factor;
    double max_factor;
    uint64_t budget_bytes; /* 0 for none */
    size_t most_timed;     /* types; the busiest go first */
    bool quick;
} pb_tune_settings;

/* Fills a zeroed scenario but for its name, with the types in order of name, and the trials that
 * will decide the open verdicts. Neither borrows from the study. The trials number the scenario's
 * types, so rank those only afterwards. Gives false after reporting. */
bool pb_prepare_scenario(const pb_study *study, const pb_tune_settings *settings,
                         rp_tuned_scenario *scenario, pb_trials *trials);

#endif
