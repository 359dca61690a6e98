#include <reports/summary.h>

#include "summary/figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Resident memory moves in pages, and a few come and go with where the heap happens to start. */
#define RSS_NOISE_BYTES (4 * 4096.0)

/* Compares one pass, whose frames take the other `ns` each. */
static rp_gain gain_in_pass(const rp_summary *summary, rp_times own, rp_times other, double ns) {
    rp_interval speedup = rp_speedup(own, other);
    return (rp_gain){
        speedup,
        {ns - ns / speedup.value, ns - ns / speedup.low, ns - ns / speedup.high},
        own.first != other.first ? rp_judge(speedup, summary->control_stray) : RP_OUTCOME_UNKNOWN,
    };
}

rp_gain rp_gain_over(const rp_summary *summary, const rp_figures *entrant,
                     const rp_figures *other) {
    return gain_in_pass(summary, RP_ROUNDS(summary->scenario, entrant->entrant, play_ns),
                        RP_ROUNDS(summary->scenario, other->entrant, play_ns), other->frame_ns);
}

static int rank_of(const rp_figures *figures) {
    rp_role role = figures->entrant->role;
    return role == RP_ROLE_FLOOR ? 3 : role == RP_ROLE_CONTROL ? 2 : isnan(figures->frame_ns) != 0;
}

static int compare_figures(const void *left, const void *right) {
    const rp_figures *a = left;
    const rp_figures *b = right;
    if (rank_of(a) != rank_of(b)) {
        return rank_of(a) - rank_of(b);
    }
    int order = (a->frame_ns > b->frame_ns) - (a->frame_ns < b->frame_ns);
    return order ? order : (a->entrant > b->entrant) - (a->entrant < b->entrant);
}

static bool may_move(const rp_scenario *scenario) {
    for (size_t i = 0; i < scenario->note_count; i++) {
        if (strcmp(scenario->notes[i], RP_FIXED_ADDRESSES_NOTE) == 0) {
            return false;
        }
    }
    return true;
}

static void choose_winners(rp_summary *summary) {
    const bool moving_may_win = may_move(summary->scenario);
    rp_fastest mallocs = {0};
    rp_fastest pools = {0};
    rp_fastest stable_pools = {0};
    for (size_t i = 0; i < summary->scenario->entrant_count; i++) {
        const rp_figures *figures = &summary->entrants[i];
        const rp_run_entrant *entrant = figures->entrant;
        if (entrant->role == RP_ROLE_CONTROL && !summary->control) {
            summary->control = figures;
        }
        if (entrant->role == RP_ROLE_CONTROL || entrant->role == RP_ROLE_FLOOR) {
            continue;
        }
        summary->ranked_count++;
        if (entrant->role == RP_ROLE_BASELINE && !summary->baseline) {
            summary->baseline = figures;
        }
        const bool pooled = entrant->pooled && entrant->role != RP_ROLE_BASELINE;
        if (pooled && !entrant->stable && !moving_may_win) {
            continue;
        }
        summary->fastest = summary->fastest ? summary->fastest : figures;
        rp_fastest_offer(pooled ? &pools : &mallocs, figures, figures->frame_ns);
        if (pooled && entrant->stable) {
            rp_fastest_offer(&stable_pools, figures, figures->frame_ns);
        }
        double least =
            summary->leanest ? summary->leanest->entrant->memory.peak_rss_bytes : INFINITY;
        if (entrant->memory.peak_rss_bytes < least) {
            summary->leanest = figures;
        }
    }
    summary->best_malloc = mallocs.entrant;
    summary->best_pool = pools.entrant;
    summary->best_stable_pool = stable_pools.entrant;
}

static void judge_noise(rp_summary *summary) {
    const rp_scenario *scenario = summary->scenario;
    summary->control_stray = NAN;
    summary->rss_noise_bytes = RSS_NOISE_BYTES;
    if (summary->control) {
        summary->control_stray =
            rp_control_stray(RP_ROUNDS(scenario, summary->control->entrant, play_ns),
                             RP_ROUNDS(scenario, summary->baseline->entrant, play_ns));
        double rss_stray = fabs(summary->control->entrant->memory.peak_rss_bytes -
                                summary->baseline->entrant->memory.peak_rss_bytes);
        summary->rss_noise_bytes = fmax(RSS_NOISE_BYTES, rss_stray);
    }
    double preempted_ns = 0;
    double play_ns = 0;
    for (size_t i = 0; i < scenario->entrant_count; i++) {
        const rp_run_entrant *entrant = &scenario->entrants[i];
        preempted_ns += rp_times_sum(RP_ROUNDS(scenario, entrant, disturbed_ns));
        play_ns += rp_times_sum(RP_ROUNDS(scenario, entrant, play_ns));
    }
    summary->preempted_share = play_ns > 0 ? preempted_ns / (preempted_ns + play_ns) : NAN;
    summary->disturbed = summary->control_stray > RP_MAX_CONTROL_STRAY ||
                         summary->preempted_share > RP_MAX_PREEMPTED_SHARE;
}

static double iterating_ns_a_frame(const rp_scenario *scenario, const rp_figures *figures) {
    double play_ns = rp_times_sum(RP_ROUNDS(scenario, figures->entrant, play_ns));
    double iterate_ns = rp_times_sum(RP_ROUNDS(scenario, figures->entrant, iterate_ns));
    return play_ns > 0 ? figures->frame_ns * iterate_ns / play_ns : NAN;
}

static void compare_entrants(rp_summary *summary) {
    const rp_scenario *scenario = summary->scenario;
    const rp_figures *baseline = summary->baseline;
    for (size_t i = 0; i < scenario->entrant_count; i++) {
        rp_figures *figures = &summary->entrants[i];
        figures->over_baseline = rp_gain_over(summary, figures, baseline);
        figures->over_best_malloc = rp_gain_over(summary, figures, summary->best_malloc);
        figures->warm_over_baseline =
            gain_in_pass(summary, RP_ROUNDS(scenario, figures->entrant, warm_ns),
                         RP_ROUNDS(scenario, baseline->entrant, warm_ns), baseline->warm_frame_ns);
        figures->layout_saved_ns =
            iterating_ns_a_frame(scenario, baseline) - iterating_ns_a_frame(scenario, figures);
        figures->allocation_saved_ns =
            figures->over_baseline.saved_ns.value - figures->layout_saved_ns;
    }
}

static void free_figures(rp_figures *figures, size_t count) {
    for (size_t i = 0; figures && i < count; i++) {
        free(figures[i].label);
    }
    free(figures);
}

/* NULL without memory. */
static rp_figures *derive_all(const rp_summary *summary, const rp_run_entrant *entrants,
                              size_t count) {
    rp_figures *figures = calloc(count + 1, sizeof *figures);
    for (size_t i = 0; figures && i < count; i++) {
        if (!rp_figures_derive(summary, &entrants[i], &figures[i])) {
            free_figures(figures, i + 1);
            return NULL;
        }
    }
    return figures;
}

bool rp_summarize(const rp_scenario *scenario, rp_summary *summary, sc_error *error) {
    *summary = (rp_summary){.scenario = scenario};
    for (size_t frame = 0; frame < scenario->frame_count; frame++) {
        summary->play_frames += !scenario->loading || !scenario->loading[frame];
    }
    summary->entrants = derive_all(summary, scenario->entrants, scenario->entrant_count);
    summary->warmings = derive_all(summary, scenario->warmings, scenario->warming_count);
    if (!summary->entrants || !summary->warmings) {
        rp_summary_free(summary);
        return sc_fail(error, "out of memory");
    }
    qsort(summary->entrants, scenario->entrant_count, sizeof *summary->entrants, compare_figures);
    choose_winners(summary);
    if (!summary->baseline || !summary->best_malloc) {
        rp_summary_free(summary);
        return sc_fail(error, "the scenario '%s' has no baseline", scenario->name);
    }
    judge_noise(summary);
    compare_entrants(summary);
    return true;
}

void rp_summary_free(rp_summary *summary) {
    if (summary->scenario) {
        free_figures(summary->entrants, summary->scenario->entrant_count);
        free_figures(summary->warmings, summary->scenario->warming_count);
    }
    *summary = (rp_summary){0};
}

rp_summary *rp_summarize_all(const rp_results *results, sc_error *error) {
    rp_summary *summaries = calloc(results->scenario_count + 1, sizeof *summaries);
    if (!summaries) {
        sc_fail(error, "out of memory");
        return NULL;
    }
    for (size_t i = 0; i < results->scenario_count; i++) {
        if (!rp_summarize(&results->scenarios[i], &summaries[i], error)) {
            rp_summaries_free(summaries, i);
            return NULL;
        }
    }
    return summaries;
}

void rp_summaries_free(rp_summary *summaries, size_t count) {
    for (size_t i = 0; summaries && i < count; i++) {
        rp_summary_free(&summaries[i]);
    }
    free(summaries);
}
