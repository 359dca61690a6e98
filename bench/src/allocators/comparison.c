#include "allocators/comparison.h"

#include "allocators/hyperfine.h"
#include "allocators/observe.h"
#include "measure/crew.h"
#include "system/memory.h"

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

/* The first of these runs also warms the file cache. Gives the mean time of one, or -1. */
static double observe_all(const char *const *argv, const pb_comparison_settings *settings,
                          pb_comparison *comparison) {
    const size_t count = comparison->allocator_count;
    double rss[PB_MAX_ALLOCATORS][MOST_OBSERVATIONS];
    double anonymous[PB_MAX_ALLOCATORS][MOST_OBSERVATIONS];
    double spent_seconds = 0;
    size_t passes = 0;
    do {
        for (size_t i = 0; i < count; i++) {
            pb_observation seen;
            if (!pb_observe(argv, comparison->results[i].allocator, settings->only_program,
                            &seen)) {
                return -1;
            }
            rss[i][passes] = seen.peak_rss_bytes;
            anonymous[i][passes] = seen.peak_anonymous_bytes;
            spent_seconds += seen.wall_seconds;
            pb_progress_advance(settings->progress,
                                passes == 0 ? observing_share / (double)count : 0);
        }
        passes++;
    } while (passes < MOST_OBSERVATIONS &&
             (passes > 1 ||
              spent_seconds * MOST_OBSERVATIONS < settings->budget_seconds * observing_share));
    for (size_t i = 0; i < count; i++) {
        comparison->results[i].peak_rss_bytes = rp_quantile(rss[i], passes, 0.5);
        comparison->results[i].peak_anonymous_bytes = rp_quantile(anonymous[i], passes, 0.5);
    }
    return spent_seconds / (double)(passes * count);
}

/* The count is fixed before any timing: stopping when the figures look good would bias them. */
static void plan(const pb_comparison_settings *settings, double run_seconds,
                 pb_comparison *comparison) {
    comparison->runs = (uint32_t)fmin(ceil(least_turn_seconds / run_seconds), MOST_RUNS);
    const double round_seconds =
        run_seconds * comparison->runs * (double)(comparison->allocator_count + 1);
    const double fitting = settings->budget_seconds * (1 - observing_share) / round_seconds;
    comparison->rounds = settings->rounds != 0
                             ? settings->rounds
                             : (uint32_t)fmax(FEWEST_ROUNDS, fmin(fitting, MOST_ROUNDS));
}

static bool time_all(const char *const *argv, const pb_comparison_settings *settings,
                     pb_comparison *comparison, double *wall_seconds) {
    const size_t count = comparison->allocator_count + 1;
    const uint32_t rounds = comparison->rounds;
    for (size_t round = 0; round < rounds; round++) {
        for (size_t place = 0; place < count; place++) {
            const size_t i = pb_crew_order(count, round, place);
            pb_allocator_result *result = &comparison->results[i];
            pb_timing timing;
            if (!pb_hyperfine_time(argv, result->allocator, comparison->runs, &timing)) {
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

bool pb_compare_allocators(const char *const *argv, const pb_comparison_settings *settings,
                           pb_comparison *comparison) {
    const size_t count = settings->allocators->count;
    comparison->allocator_count = count;
    for (size_t i = 0; i <= count; i++) {
        comparison->results[i] =
            (pb_allocator_result){.allocator = &settings->allocators->items[i < count ? i : 0],
                                  .peak_rss_bytes = NAN,
                                  .peak_anonymous_bytes = NAN};
    }
    const double run_seconds = observe_all(argv, settings, comparison);
    if (run_seconds < 0) {
        return false;
    }
    plan(settings, run_seconds, comparison);

    const size_t rounds = comparison->rounds;
    double *wall_seconds = pb_alloc((count + 1) * rounds, sizeof *wall_seconds);
    const bool sound = time_all(argv, settings, comparison, wall_seconds);
    for (size_t i = 0; sound && i <= count; i++) {
        const double *own = wall_seconds + i * rounds;
        comparison->results[i].wall_seconds = rp_mean(own, rounds);
        comparison->results[i].speedup = rp_paired_ratio(wall_seconds, own, rounds);
    }
    free(wall_seconds);
    return sound;
}
