#include "tune/choice.h"

#include "system/memory.h"

#include <math.h>
#include <stdlib.h>

/* A rival must be this much faster, or noise would pick among dozens of near ties. */
static const double least_speedup = 1.1;

typedef double figure(const rp_round *round);

static double events_ns(const rp_round *round) {
    return round->events_ns;
}

static double iterate_ns(const rp_round *round) {
    return round->iterate_ns;
}

static double play_ns(const rp_round *round) {
    return round->play_ns;
}

/* The mean over the rounds of scale x (other - margin x cell). */
static rp_interval lead(const rp_scenario *measured, figure *of, size_t cell, size_t other,
                        double margin, double scale) {
    double *leads = pb_alloc(measured->round_count, sizeof *leads);
    for (size_t r = 0; r < measured->round_count; r++) {
        leads[r] = scale * (of(&measured->cells[other].rounds[r]) -
                            margin * of(&measured->cells[cell].rounds[r]));
    }
    const rp_interval mean = rp_mean(leads, measured->round_count);
    free(leads);
    return mean;
}

static bool is_faster(const rp_scenario *measured, figure *of, size_t cell, size_t other) {
    return lead(measured, of, cell, other, least_speedup, 1).low > 0;
}

/* A stretch of one run was timed, so savings go by the operation to the rates of all play. */
static double us_a_frame(double per_frame, uint64_t timed) {
    return timed > 0 ? per_frame / (double)timed / 1e3 : NAN;
}

rp_interval pb_allocation_saving(const rp_tuned_type *type, const rp_scenario *allocation,
                                 size_t cell, size_t other) {
    return lead(allocation, events_ns, cell, other, 1,
                us_a_frame(type->usage.spawns_per_frame, allocation->play_gets));
}

static rp_interval layout_saving(const rp_tuned_type *type, const rp_scenario *layout, size_t cell,
                                 size_t other) {
    if (layout == NULL) {
        return (rp_interval){NAN, NAN, NAN};
    }
    return lead(layout, iterate_ns, cell, other, 1,
                us_a_frame(type->usage.mean_live, layout->play_updates));
}

/* A pool that is quick to get from and slow to sweep is no gain, so where the objects are swept,
 * whole frames choose. */
static size_t fastest_eligible(const pb_candidates *candidates, const rp_scenario *allocation,
                               const rp_scenario *layout) {
    size_t chosen = 1;
    for (size_t cell = 2; cell <= candidates->count; cell++) {
        if (candidates->items[cell - 1].standing == PB_ELIGIBLE &&
            (layout != NULL ? is_faster(layout, play_ns, cell, chosen)
                            : is_faster(allocation, events_ns, cell, chosen))) {
            chosen = cell;
        }
    }
    return chosen;
}

static void name_dense_option(rp_tuned_type *type, const pb_candidates *candidates,
                              const rp_scenario *layout, size_t chosen) {
    double best_lead = 0;
    for (size_t cell = 1; cell <= candidates->count; cell++) {
        const pb_candidate *candidate = &candidates->items[cell - 1];
        const rp_interval whole = lead(layout, play_ns, cell, chosen, 1, 1);
        if (candidate->standing == PB_DENSE && whole.low > 0 && whole.value > best_lead &&
            is_faster(layout, iterate_ns, cell, chosen)) {
            best_lead = whole.value;
            type->dense_strategy = candidate->strategy;
            type->dense_saved_us = layout_saving(type, layout, cell, chosen).value;
        }
    }
}

size_t pb_choose_strategy(rp_tuned_type *type, const pb_candidates *candidates,
                          const rp_scenario *allocation, const rp_scenario *layout) {
    type->timing_count = candidates->count;
    for (size_t i = 0; i < candidates->count; i++) {
        type->timings[i] = (rp_timing){candidates->items[i].strategy,
                                       pb_allocation_saving(type, allocation, 1 + i, 0),
                                       layout_saving(type, layout, 1 + i, 0)};
    }
    const size_t chosen = fastest_eligible(candidates, allocation, layout);

    type->strategy = type->timings[chosen - 1].strategy;
    type->saved_us = type->timings[chosen - 1].allocation_us;
    if (layout != NULL) {
        name_dense_option(type, candidates, layout, chosen);
    }
    return chosen;
}
