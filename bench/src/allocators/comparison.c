#include "allocators/comparison.h"

#include "allocators/heat.h"
#include "allocators/observe.h"
#include "allocators/settings.h"
#include "measure/crew.h"
#include "system/message.h"
#include <reports/judge.h>
#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_ROUNDS = 5,
    MOST_ROUNDS = 30,
    MOST_RUNS = 5,
    MOST_OBSERVATIONS = 3
};

/* A shorter command runs several times in each round, and its median counts. */
static const double least_turn_seconds = 0.02;
/* The untimed runs' part of the time, and of the progress bar. */
static const double observing_share = 0.2;
/* Below this, starting the process and loading the allocator outweigh its work. */
static const double short_seconds = 0.05;

/* The last entrant is the control. */
static pb_runner runner_of(const char *const *argv, const pb_comparison_settings *settings,
                           size_t entrant) {
    return (pb_runner){
        argv, .allocator = &settings->allocators->items[entrant % settings->allocators->count]};
}

/* The first of these runs also warms the file cache. Gives the mean time of one, or -1. */
static double observe_all(const char *const *argv, const pb_comparison_settings *settings,
                          pb_match *match, rp_race *comparison) {
    const size_t count = settings->allocators->count;
    double rss[PB_MAX_ALLOCATORS][MOST_OBSERVATIONS];
    double anonymous[PB_MAX_ALLOCATORS][MOST_OBSERVATIONS];
    double spent_seconds = 0;
    size_t passes = 0;
    do {
        for (size_t i = 0; i < count; i++) {
            pb_observation seen;
            const pb_runner runner = runner_of(argv, settings, i);
            const bool sound = pb_observe(&runner, match, &seen) &&
                               (seen.lap.failure == NULL || pb_error("%s", seen.lap.failure));
            free(seen.lap.failure);
            if (!sound) {
                return -1;
            }
            if (passes == 0) {
                pb_describe_observation(&runner, match, &seen, i > 0 ? comparison->entrants : NULL,
                                        &comparison->entrants[i]);
            }
            rss[i][passes] = seen.peak_rss_bytes;
            anonymous[i][passes] = seen.peak_anonymous_bytes;
            spent_seconds += seen.lap.ending.wall_seconds;
            pb_progress_advance(settings->progress,
                                passes == 0 ? observing_share / (double)count : 0);
        }
        passes++;
    } while (passes < MOST_OBSERVATIONS &&
             (passes > 1 ||
              spent_seconds * MOST_OBSERVATIONS < settings->budget_seconds * observing_share));
    for (size_t i = 0; i < count; i++) {
        comparison->entrants[i].peak_rss_bytes = rp_quantile(rss[i], passes, 0.5);
        comparison->entrants[i].peak_anonymous_bytes = rp_quantile(anonymous[i], passes, 0.5);
    }
    return spent_seconds / (double)(passes * count);
}

/* The count is fixed before any timing: stopping when the figures look good would bias them. */
static uint32_t plan(const pb_comparison_settings *settings, double run_seconds,
                     rp_race *comparison) {
    const uint32_t runs = (uint32_t)fmin(ceil(least_turn_seconds / run_seconds), MOST_RUNS);
    const double round_seconds = run_seconds * runs * (double)(comparison->entrant_count);
    const double fitting = settings->budget_seconds * (1 - observing_share) / round_seconds;
    comparison->rounds = settings->rounds != 0
                             ? settings->rounds
                             : (uint32_t)fmax(FEWEST_ROUNDS, fmin(fitting, MOST_ROUNDS));
    return runs;
}

static bool time_all(const char *const *argv, const pb_comparison_settings *settings,
                     pb_match *match, uint32_t runs, rp_race *comparison, double *wall_seconds,
                     double *costs) {
    const size_t count = comparison->entrant_count;
    const uint32_t rounds = comparison->rounds;
    for (size_t round = 0; round < rounds; round++) {
        for (size_t place = 0; place < count; place++) {
            const size_t i = pb_crew_order(count, round, place);
            rp_entrant *result = &comparison->entrants[i];
            pb_timing timing;
            const pb_runner runner = runner_of(argv, settings, i);
            if (!pb_time_alone(&runner, match, runs, &timing, &costs[i * rounds + round])) {
                return false;
            }
            wall_seconds[i * rounds + round] = timing.wall_seconds;
            result->user_seconds += timing.user_seconds / rounds;
            result->system_seconds += timing.system_seconds / rounds;
            pb_progress_advance(settings->progress,
                                (1 - observing_share) / (double)(count * rounds));
        }
    }
    return true;
}

void pb_comparison_decide(rp_race *comparison) {
    const rp_interval control = comparison->entrants[comparison->entrant_count - 1].speedup;
    comparison->control_stray = fabs(control.value - 1);
    comparison->disturbed = control.low < 1 - RP_CALM_SHARE || control.high > 1 + RP_CALM_SHARE;
    comparison->too_short = comparison->entrants[0].wall_seconds.value < short_seconds;
    comparison->leanest = comparison->entrants;
    rp_fastest fastest = {0};
    for (size_t i = 1; i + 1 < comparison->entrant_count; i++) {
        rp_entrant *own = &comparison->entrants[i];
        own->outcome =
            rp_judge(own->speedup, fmax(comparison->control_stray, comparison->least_gain));
        if (own->outcome == RP_OUTCOME_FASTER && own->role == RP_ENTRANT_ALLOCATOR &&
            !own->dropped) {
            rp_fastest_offer(&fastest, own, 1 / own->speedup.value);
        }
        if (own->peak_anonymous_bytes < comparison->leanest->peak_anonymous_bytes) {
            comparison->leanest = own;
        }
    }
    comparison->fastest = fastest.entrant;
}

rp_entrant pb_enter(const pb_runner *runner, const char *name, rp_entrant_role role) {
    const rp_interval unknown = {NAN, NAN, NAN};
    rp_entrant entrant = {.name = name,
                          .provider = runner->any_malloc ? NULL : runner->allocator->provider.path,
                          .role = role,
                          .speedup = unknown,
                          .wall_seconds = unknown,
                          .peak_rss_bytes = NAN,
                          .peak_anonymous_bytes = NAN,
                          .frames = NAN,
                          .allocations = NAN,
                          .times = {NAN, NAN, NAN, NAN, NAN},
                          .saved_seconds = NAN,
                          .predicted_seconds = NAN};
    const char *ignored = pb_ignored_setting(runner->allocator);
    if (ignored != NULL) {
        entrant.ineffective = true;
        pb_note(&entrant, "This malloc ignores %s, or a part of it.", ignored);
    }
    return entrant;
}

bool pb_compare_allocators(const char *const *argv, const pb_comparison_settings *settings,
                           rp_race *comparison) {
    const size_t count = settings->allocators->count;
    for (size_t i = 0; i <= count; i++) {
        const pb_runner runner = runner_of(argv, settings, i);
        SC_APPEND(comparison->entrants, comparison->entrant_count) =
            pb_enter(&runner, i < count ? runner.allocator->name : RP_CONTROL_NAME,
                     i == 0      ? RP_ENTRANT_BASELINE
                     : i < count ? RP_ENTRANT_ALLOCATOR
                                 : RP_ENTRANT_CONTROL);
    }
    pb_match match = settings->match;
    const double run_seconds = observe_all(argv, settings, &match, comparison);
    const uint32_t runs = run_seconds >= 0 ? plan(settings, run_seconds, comparison) : 0;

    const size_t rounds = comparison->rounds;
    double *wall_seconds = sc_alloc((count + 1) * rounds, sizeof *wall_seconds);
    double *costs = sc_alloc((count + 1) * rounds, sizeof *costs);
    const bool sound =
        run_seconds >= 0 && time_all(argv, settings, &match, runs, comparison, wall_seconds, costs);
    for (size_t i = 0; sound && i <= count; i++) {
        comparison->entrants[i].wall_seconds = rp_mean(wall_seconds + i * rounds, rounds);
        comparison->entrants[i].speedup =
            rp_speedup((rp_times){costs + i * rounds, rounds, 0}, (rp_times){costs, rounds, 0});
    }
    comparison->work = match.work;
    comparison->by_cpu = !pb_wall_time_tells(&match);
    comparison->paced = match.paced;
    comparison->backgrounded = match.backgrounded;
    free(match.helpers);
    free(costs);
    free(wall_seconds);
    if (sound) {
        pb_comparison_decide(comparison);
    }
    return sound;
}
