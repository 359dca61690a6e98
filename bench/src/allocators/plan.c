#include "allocators/plan.h"

#include <math.h>

enum {
    FEWEST_ROUNDS = 5,
    MOST_ROUNDS = 30,
    MOST_RUNS = 5
};

static const double least_turn_seconds = 0.02;
static const double most_loading_share = 0.1;
static const double least_replay_seconds = 0.1;

uint32_t pb_runs_in_turn(double run_seconds) {
    return (uint32_t)fmin(ceil(least_turn_seconds / run_seconds), MOST_RUNS);
}

uint32_t pb_rounds_that_fit(double seconds, double turn_seconds, size_t entrant_count) {
    const double fitting = seconds / (turn_seconds * (double)entrant_count);
    return (uint32_t)fmax(FEWEST_ROUNDS, fmin(fitting, MOST_ROUNDS));
}

double pb_replays_in_process(double once_seconds, double five_times_seconds) {
    /* The floors are for a trace of nothing. */
    const double pass_seconds = fmax((five_times_seconds - once_seconds) / 4, once_seconds / 20);
    const double loading_seconds = once_seconds - pass_seconds;
    const double replay_seconds =
        fmax(least_replay_seconds, loading_seconds / most_loading_share - loading_seconds);
    return ceil(replay_seconds / fmax(pass_seconds, 1e-4));
}
