#include "summary/figures.h"

#include "run/json/frames.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double positive(double value) {
    return value > 0 ? value : NAN;
}

double rp_times_sum(rp_times times) {
    double sum = 0;
    for (size_t i = 0; i < times.count; i++) {
        sum += rp_time_in_round(times, i);
    }
    return sum;
}

static double rounds_median(rp_times times, double *scratch) {
    size_t count = 0;
    for (size_t i = 0; i < times.count; i++) {
        scratch[count] = rp_time_in_round(times, i);
        count += isnan(scratch[count]) ? 0 : 1;
    }
    return rp_quantile(scratch, count, 0.5);
}

/* The geometric mean of a pass's time, for each of its `units`. */
static rp_interval time_each(rp_times times, double units) {
    rp_moments logarithms = rp_log_ratios(times, NULL);
    logarithms.mean -= log(positive(units));
    return rp_moments_ratio(&logarithms);
}

/* Gets and returns can be timed apart only in short runs, where each clock read stalls the
 * processor and so adds to both. Those runs therefore give only the proportion in which the two
 * share the time of a replay in the real order. */
static void derive_calls(const rp_scenario *scenario, rp_figures *figures, double *scratch) {
    const rp_run_entrant *entrant = figures->entrant;
    const double gets = (double)scenario->play_gets;
    const double returns = (double)scenario->play_returns;
    figures->op_ns = time_each(RP_ROUNDS(scenario, entrant, events_ns), gets + returns);

    /* With the clock's cost taken off, a round of these two can come out below zero. */
    const double grouped_gets_ns =
        positive(rounds_median(RP_ROUNDS(scenario, entrant, get_ns), scratch));
    const double grouped_returns_ns =
        positive(rounds_median(RP_ROUNDS(scenario, entrant, return_ns), scratch));
    const double grouped_ns =
        (gets > 0 ? grouped_gets_ns : 0) + (returns > 0 ? grouped_returns_ns : 0);
    const double scale = figures->op_ns.value * (gets + returns) / grouped_ns;
    figures->get_ns = scale * grouped_gets_ns / positive(gets);
    figures->return_ns = scale * grouped_returns_ns / positive(returns);
}

static void derive_from_rounds(const rp_summary *summary, rp_figures *figures, double *scratch) {
    const rp_scenario *scenario = summary->scenario;
    const rp_run_entrant *entrant = figures->entrant;
    double frames = (double)summary->play_frames;
    figures->frame_ns = time_each(RP_ROUNDS(scenario, entrant, play_ns), frames).value;
    figures->warm_frame_ns = time_each(RP_ROUNDS(scenario, entrant, warm_ns), frames).value;
    figures->iterate_ns =
        time_each(RP_ROUNDS(scenario, entrant, iterate_ns), (double)scenario->play_updates).value;
    figures->setup_ns = rounds_median(RP_ROUNDS(scenario, entrant, setup_ns), scratch);
    figures->loading_ns = summary->play_frames < scenario->frame_count
                              ? rounds_median(RP_ROUNDS(scenario, entrant, loading_ns), scratch)
                              : NAN;
}

static void derive_from_frames(const rp_scenario *scenario, rp_figures *figures, double *scratch) {
    const double *frame_ns = figures->entrant->frame_ns;
    rp_moments first = {0};
    size_t count = 0;
    double worst_ns = -1;
    figures->worst_frame = NAN;
    for (size_t frame = 0; frame_ns && frame < scenario->frame_count; frame++) {
        if (scenario->loading && scenario->loading[frame]) {
            continue;
        }
        /* Rounded as results.json does, so that the terminal agrees with the files. */
        double ns = rp_frame_as_stored(frame_ns[frame]);
        if (count < RP_FIRST_FRAMES) {
            rp_moments_add(&first, ns);
        }
        if (ns > worst_ns) {
            worst_ns = ns;
            figures->worst_frame = (double)scenario->first_frame + (double)frame;
        }
        scratch[count++] = ns;
    }
    figures->first_frames_ns = count ? first.mean : NAN;
    figures->frame_p50_ns = rp_quantile(scratch, count, 0.5);
    figures->frame_p99_ns = rp_quantile(scratch, count, 0.99);
    figures->frame_max_ns = rp_quantile(scratch, count, 1);
}

static void derive_world_loads(const rp_scenario *scenario, rp_figures *figures, double *scratch) {
    size_t count = 0;
    for (size_t frame = 0; scenario->world_loads && frame < scenario->frame_count; frame++) {
        if (scenario->world_loads[frame]) {
            scratch[count++] = rp_frame_as_stored(figures->entrant->frame_ns[frame]);
        }
    }
    figures->world_load_p50_ns = rp_quantile(scratch, count, 0.5);
    figures->world_load_max_ns = rp_quantile(scratch, count, 1);
}

static char *make_label(const rp_run_entrant *entrant) {
    const bool on_system = strcmp(entrant->allocator, "system") == 0;
    if (entrant->role == RP_ROLE_CONTROL || (entrant->pooled && on_system)) {
        return sc_copy_text(rp_entrant_strategy(entrant));
    }
    const char *detail = entrant->role == RP_ROLE_FLOOR ? "floor" : entrant->allocator;
    return sc_format("%s (%s)", entrant->strategy, detail);
}

rp_figures rp_figures_derive(const rp_summary *summary, const rp_run_entrant *entrant) {
    const rp_scenario *scenario = summary->scenario;
    const rp_interval none = {NAN, NAN, NAN};
    rp_figures figures = {.entrant = entrant,
                          .label = make_label(entrant),
                          .over_baseline = {none, none, RP_OUTCOME_UNKNOWN},
                          .over_best_malloc = {none, none, RP_OUTCOME_UNKNOWN},
                          .layout_saved_ns = NAN,
                          .allocation_saved_ns = NAN,
                          .warm_over_baseline = {none, none, RP_OUTCOME_UNKNOWN}};
    double *scratch = sc_alloc(scenario->frame_count + scenario->round_count, sizeof *scratch);
    derive_calls(scenario, &figures, scratch);
    derive_from_rounds(summary, &figures, scratch);
    derive_from_frames(scenario, &figures, scratch);
    derive_world_loads(scenario, &figures, scratch);
    free(scratch);
    return figures;
}
