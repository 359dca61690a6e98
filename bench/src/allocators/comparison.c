#include "allocators/comparison.h"

#include "allocators/plan.h"
#include "game/entrant.h"
#include "game/timer.h"
#include "game/verdict.h"
#include "game/work.h"
#include "measure/schedule.h"
#include "system/message.h"

#include <reports/judge.h>

enum {
    MOST_OBSERVATIONS = 3
};

/* The untimed runs' part of the time, and of the progress bar. */
static const double observing_share = 0.2;
/* Below this, starting the process and loading the allocator outweigh its work. */
static const double short_seconds = 0.05;

typedef struct entrant_samples {
    pb_launch launch;
    pb_copy_result first_run;
    double rss_bytes[MOST_OBSERVATIONS];
    double anonymous_bytes[MOST_OBSERVATIONS];
    double *wall_seconds, *costs; /* by round */
} entrant_samples;

typedef struct comparison {
    const pb_comparison_settings *settings;
    pb_game game;
    pb_usual_work usual_work;
    rp_race *result;
    entrant_samples *samples; /* one for each of the result's entrants; the control is last */
    size_t observation_count; /* of each allocator */
    double observed_seconds;  /* of them all */
    uint32_t runs_in_turn;
    size_t round;
} comparison;

static void enter(comparison *state, pb_launch launch, const char *name, rp_entrant_role role) {
    rp_race *result = state->result;
    state->samples[result->entrant_count].launch = launch;
    SC_APPEND(result->entrants, result->entrant_count) = pb_entrant_record(&launch, name, role);
}

static void enter_all(comparison *state, const char *const *argv) {
    const pb_allocators *allocators = state->settings->allocators;
    state->samples = sc_alloc(allocators->count + 1, sizeof *state->samples);
    for (size_t i = 0; i < allocators->count; i++) {
        const pb_launch launch = {.argv = argv, .allocator = &allocators->items[i]};
        enter(state, launch, launch.allocator->name,
              i == 0 ? RP_ENTRANT_BASELINE : RP_ENTRANT_ALLOCATOR);
    }
    enter(state, state->samples[0].launch, RP_CONTROL_NAME, RP_ENTRANT_CONTROL);
}

static bool observe(comparison *state, size_t entrant) {
    entrant_samples *samples = &state->samples[entrant];
    pb_observation observation;
    if (!pb_observe(&samples->launch, &state->game, &observation)) {
        return false;
    }
    if (observation.result.failure != NULL) {
        pb_error("%s", observation.result.failure);
        free(observation.result.failure);
        return false;
    }
    if (state->observation_count == 0) {
        rp_entrant *entrants = state->result->entrants;
        pb_entrant_describe(&entrants[entrant], &samples->launch, &observation);
        samples->first_run = observation.result;
        pb_progress_advance(state->settings->progress,
                            observing_share / (double)state->settings->allocators->count);
    }
    if (entrant == 0) {
        pb_usual_work_add(&state->usual_work, &observation.result);
    }
    samples->rss_bytes[state->observation_count] = observation.memory.rss_bytes;
    samples->anonymous_bytes[state->observation_count] = observation.memory.anonymous_bytes;
    state->observed_seconds += observation.result.ending.wall_seconds;
    return true;
}

/* In their order, since the game is learnt from the baseline. */
static bool observe_each(comparison *state) {
    for (size_t i = 0; i < state->settings->allocators->count; i++) {
        if (!observe(state, i)) {
            return false;
        }
    }
    state->observation_count++;
    return true;
}

static bool observe_all(comparison *state) {
    if (!observe_each(state)) {
        return false;
    }
    const bool time_for_more = state->observed_seconds * MOST_OBSERVATIONS <
                               state->settings->budget_seconds * observing_share;
    while (time_for_more && state->observation_count < MOST_OBSERVATIONS) {
        if (!observe_each(state)) {
            return false;
        }
    }
    for (size_t i = 0; i < state->settings->allocators->count; i++) {
        entrant_samples *samples = &state->samples[i];
        rp_entrant *entrant = &state->result->entrants[i];
        entrant->peak_rss_bytes = rp_quantile(samples->rss_bytes, state->observation_count, 0.5);
        entrant->peak_anonymous_bytes =
            rp_quantile(samples->anonymous_bytes, state->observation_count, 0.5);
        if (i > 0) {
            const pb_work_difference difference =
                pb_compare_work(&state->game, &state->usual_work, &samples->first_run, true);
            pb_take_work_difference(entrant, difference, &state->usual_work, &samples->first_run);
        }
    }
    return true;
}

static void plan_rounds(comparison *state) {
    const pb_comparison_settings *settings = state->settings;
    rp_race *result = state->result;
    const double run_seconds =
        state->observed_seconds / (double)(state->observation_count * settings->allocators->count);
    state->runs_in_turn = state->game.isolation.view != NULL ? 1 : pb_runs_in_turn(run_seconds);
    result->rounds = settings->rounds;
    if (result->rounds == 0) {
        result->rounds =
            pb_rounds_that_fit(settings->budget_seconds * (1 - observing_share),
                               run_seconds * state->runs_in_turn, result->entrant_count);
    }
    for (size_t i = 0; i < result->entrant_count; i++) {
        state->samples[i].wall_seconds = sc_alloc(result->rounds, sizeof(double));
        state->samples[i].costs = sc_alloc(result->rounds, sizeof(double));
    }
}

static bool time_turn(void *user, size_t entrant) {
    comparison *state = user;
    rp_race *result = state->result;
    entrant_samples *samples = &state->samples[entrant];
    pb_timing timing;
    if (!pb_time_alone(&samples->launch, &state->game, state->runs_in_turn, &timing,
                       &samples->costs[state->round])) {
        return false;
    }
    samples->wall_seconds[state->round] = timing.wall_seconds;
    result->entrants[entrant].user_seconds += timing.user_seconds / result->rounds;
    result->entrants[entrant].system_seconds += timing.system_seconds / result->rounds;
    pb_progress_advance(state->settings->progress,
                        (1 - observing_share) / (double)(result->entrant_count * result->rounds));
    return true;
}

static bool time_round(void *user, const pb_group *everyone) {
    comparison *state = user;
    state->round = everyone->round;
    return pb_schedule_turns(everyone->count, everyone->round, time_turn, state);
}

static void conclude(const comparison *state) {
    rp_race *result = state->result;
    const rp_times baseline = {state->samples[0].costs, result->rounds, 0};
    for (size_t i = 0; i < result->entrant_count; i++) {
        const entrant_samples *samples = &state->samples[i];
        const rp_times costs = {samples->costs, result->rounds, 0};
        result->entrants[i].wall_seconds = rp_mean(samples->wall_seconds, result->rounds);
        result->entrants[i].speedup = rp_speedup(costs, baseline);
    }
    result->work = state->game.work;
    result->by_cpu = !pb_game_wall_time_tells(&state->game);
    result->paced = state->game.paced;
    result->hides_gains = state->game.spin == RP_SPIN_CLOCK || (result->paced && !result->by_cpu);
    result->backgrounded = state->game.backgrounded;
    result->too_short = result->entrants[0].wall_seconds.value < short_seconds;
    pb_judge_entrants(result);
}

static bool measure(comparison *state) {
    if (!observe_all(state)) {
        return false;
    }
    plan_rounds(state);
    const pb_schedule schedule = {.entrant_count = state->result->entrant_count,
                                  .round_count = state->result->rounds,
                                  .run_group = time_round,
                                  .user = state};
    if (!pb_schedule_rounds(&schedule)) {
        return false;
    }
    conclude(state);
    return true;
}

bool pb_compare_allocators(const char *const *argv, const pb_comparison_settings *settings,
                           rp_race *result) {
    comparison state = {.settings = settings, .game = settings->game, .result = result};
    enter_all(&state, argv);
    const bool measured = measure(&state);
    for (size_t i = 0; i < result->entrant_count; i++) {
        free(state.samples[i].wall_seconds);
        free(state.samples[i].costs);
    }
    free(state.samples);
    pb_game_free(&state.game);
    return measured;
}
