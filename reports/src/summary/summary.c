#include <reports/summary.h>

#include "summary/figures.h"
#include "summary/verdict.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>

/* Resident memory moves in pages, and a few come and go with where the heap happens to start. */
#define RSS_NOISE_BYTES (4 * 4096.0)

/* The control differs when it strays this far and its interval leaves out 1. It scatters when its
 * interval reaches this far to either side, so that a difference of that size could not be seen. */
#define MAX_CONTROL_STRAY 0.03
#define MAX_CONTROL_REACH 0.10

/* Pre-emptions are taken out of the times. Beyond this share they hit a long frame in so many
 * rounds that its median keeps them. */
#define MAX_PREEMPTED_SHARE 0.35

/* Compares one pass, whose frames take the other `ns` each. */
static rp_gain gain_in_pass(const rp_summary *summary, rp_times times, rp_times other, double ns) {
    rp_interval speedup = rp_speedup(times, other);
    return (rp_gain){
        speedup,
        {ns - ns / speedup.value, ns - ns / speedup.low, ns - ns / speedup.high},
        times.first != other.first ? rp_judge(speedup, summary->control_stray) : RP_OUTCOME_UNKNOWN,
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

static void name_entrants(rp_summary *summary) {
    rp_fastest mallocs = {0};
    double least_bytes = INFINITY;
    for (size_t i = 0; i < summary->scenario->entrant_count; i++) {
        const rp_figures *figures = &summary->entrants[i];
        const rp_run_entrant *entrant = figures->entrant;
        if (entrant->role == RP_ROLE_CONTROL && !summary->control) {
            summary->control = figures;
        }
        if (entrant->role == RP_ROLE_BASELINE) {
            summary->baseline = figures;
        }
        if (entrant->role != RP_ROLE_CONTROL && entrant->role != RP_ROLE_FLOOR) {
            summary->ranked_count++;
        }
        if (!rp_may_win(summary->scenario, entrant)) {
            continue;
        }
        if (!summary->fastest) {
            summary->fastest = figures;
        }
        const bool is_other_malloc = !entrant->pooled && !rp_is_own_malloc(entrant->provider);
        if (is_other_malloc || entrant->role == RP_ROLE_BASELINE) {
            rp_fastest_offer(&mallocs, figures, figures->frame_ns);
        }
        if (rp_peak_memory(entrant) < least_bytes) {
            least_bytes = rp_peak_memory(entrant);
            summary->leanest = figures;
        }
        if (isnan(rp_peak_memory(entrant))) {
            least_bytes = -INFINITY; /* it might be this one */
            summary->leanest = NULL;
        }
    }
    summary->best_malloc = mallocs.entrant ? mallocs.entrant : summary->baseline;
}

static void measure_noise(rp_summary *summary) {
    const rp_scenario *scenario = summary->scenario;
    summary->control_stray = NAN;
    summary->rss_noise_bytes = RSS_NOISE_BYTES;
    if (summary->control) {
        const rp_run_entrant *control = summary->control->entrant;
        const rp_run_entrant *baseline = summary->baseline->entrant;
        summary->control_stray = rp_control_stray(RP_ROUNDS(scenario, control, play_ns),
                                                  RP_ROUNDS(scenario, baseline, play_ns));
        const double rss_stray =
            fabs(control->memory.peak_rss_bytes - baseline->memory.peak_rss_bytes);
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
}

/* A stray that the control's interval covers is chance, which the other intervals allow for too. */
static rp_doubt find_doubt(const rp_summary *summary) {
    if (summary->control) {
        const rp_interval control = summary->control->over_baseline.speedup;
        if (summary->control_stray > MAX_CONTROL_STRAY && (control.low > 1 || control.high < 1)) {
            return RP_DOUBT_CONTROL_DIFFERS;
        }
        if (control.high > control.value * (1 + MAX_CONTROL_REACH)) {
            return RP_DOUBT_CONTROL_SCATTERS;
        }
    }
    return summary->preempted_share > MAX_PREEMPTED_SHARE ? RP_DOUBT_PREEMPTIONS : RP_DOUBT_NONE;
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

static rp_figures *derive_all(const rp_summary *summary, const rp_run_entrant *entrants,
                              size_t count) {
    rp_figures *figures = sc_alloc(count, sizeof *figures);
    for (size_t i = 0; i < count; i++) {
        figures[i] = rp_figures_derive(summary, &entrants[i]);
    }
    return figures;
}

rp_summary rp_summarize(const rp_scenario *scenario) {
    rp_summary summary = {.scenario = scenario};
    for (size_t frame = 0; frame < scenario->frame_count; frame++) {
        summary.play_frames += !scenario->loading || !scenario->loading[frame];
        summary.world_load_count += scenario->world_loads && scenario->world_loads[frame];
    }
    summary.entrants = derive_all(&summary, scenario->entrants, scenario->entrant_count);
    summary.warmings = derive_all(&summary, scenario->warmings, scenario->warming_count);
    qsort(summary.entrants, scenario->entrant_count, sizeof *summary.entrants, compare_figures);
    name_entrants(&summary);
    if (!summary.baseline) {
        abort(); /* a run has one, and the reader refuses a file without */
    }
    measure_noise(&summary);
    compare_entrants(&summary);
    summary.doubt = find_doubt(&summary);
    rp_reach_verdict(&summary);
    return summary;
}

void rp_summary_free(rp_summary *summary) {
    if (summary->scenario) {
        free_figures(summary->entrants, summary->scenario->entrant_count);
        free_figures(summary->warmings, summary->scenario->warming_count);
    }
    *summary = (rp_summary){0};
}

rp_summary *rp_summarize_all(const rp_results *results) {
    rp_summary *summaries = sc_alloc(results->scenario_count, sizeof *summaries);
    for (size_t i = 0; i < results->scenario_count; i++) {
        summaries[i] = rp_summarize(&results->scenarios[i]);
    }
    return summaries;
}

void rp_summaries_free(rp_summary *summaries, size_t count) {
    for (size_t i = 0; summaries && i < count; i++) {
        rp_summary_free(&summaries[i]);
    }
    free(summaries);
}
