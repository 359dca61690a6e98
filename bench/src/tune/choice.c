#include "tune/choice.h"

#include <reports/judge.h>

#include <math.h>

/* A rival must be this much faster, or noise would pick among dozens of near ties. */
static const double least_lead = 0.1;

#define TIMES(measured, entrant, member)                                                           \
    RP_TIMES_OF((measured)->entrants[entrant].rounds, (measured)->round_count, member)
#define JUDGE(measured, member, entrant, other, least)                                             \
    rp_judge(rp_speedup(TIMES(measured, entrant, member), TIMES(measured, other, member)),         \
             fmax(least, rp_control_stray(TIMES(measured, PB_CONTROL_ENTRANT, member),             \
                                          TIMES(measured, PB_BASELINE_ENTRANT, member))))

/* A stretch of one run was timed, so savings go by the operation to the rates of all play. */
static rp_interval saving_us(rp_times own, rp_times other, double per_frame, uint64_t timed) {
    rp_moments savings = {0};
    for (size_t r = 0; r < own.count; r++) {
        const double ns = rp_time_in_round(other, r) - rp_time_in_round(own, r);
        rp_moments_add(&savings, timed > 0 ? ns * per_frame / (double)timed / 1e3 : NAN);
    }
    return rp_moments_interval(&savings);
}

rp_interval pb_allocation_saving(const rp_usage *usage, const rp_scenario *allocation,
                                 size_t entrant, size_t other) {
    return saving_us(TIMES(allocation, entrant, events_ns), TIMES(allocation, other, events_ns),
                     usage->spawns_per_frame, allocation->play_gets);
}

static rp_interval layout_saving(const rp_usage *usage, const rp_scenario *layout, size_t entrant,
                                 size_t other) {
    return layout == NULL
               ? (rp_interval){NAN, NAN, NAN}
               : saving_us(TIMES(layout, entrant, iterate_ns), TIMES(layout, other, iterate_ns),
                           usage->mean_live, layout->play_updates);
}

/* With many types, one would pass at 95% by chance, so each needs a share of the 5%. */
static rp_interval widened(rp_interval speedup, size_t rounds, size_t tested) {
    const double factor =
        rp_student_t(1 - 0.05 / (double)tested, rounds - 1) / rp_student_t(0.95, rounds - 1);
    const double reach = pow(speedup.high / speedup.value, factor);
    return (rp_interval){speedup.value, speedup.value / reach, speedup.value * reach};
}

rp_type_timing pb_no_timing(void) {
    rp_type_timing timing = {
        .saved_over_best_us = {NAN, NAN, NAN}, .plain_ecs_us = NAN, .dense_saved_us = NAN};
    for (size_t i = 0; i < RP_CURVE_POINTS; i++) {
        timing.worst_frame_us[i] = NAN;
    }
    return timing;
}

rp_type_timing pb_time_strategies(const rp_usage *usage, const pb_candidates *candidates,
                                  const rp_scenario *allocation, const rp_scenario *layout,
                                  size_t tested) {
    rp_type_timing timing = pb_no_timing();
    size_t chosen = PB_FIRST_CANDIDATE_ENTRANT;
    for (size_t entrant = chosen; timing.count < candidates->count; entrant++) {
        const pb_candidate *candidate = &candidates->items[timing.count];
        const rp_interval saved =
            pb_allocation_saving(usage, allocation, entrant, PB_BASELINE_ENTRANT);
        timing.strategies[timing.count++] =
            (rp_timing){candidate->strategy->name, saved,
                        layout_saving(usage, layout, entrant, PB_BASELINE_ENTRANT)};
        /* A pool that is quick to get from and slow to sweep is no gain, so where the objects are
         * swept, whole frames choose. */
        const rp_outcome lead = layout != NULL
                                    ? JUDGE(layout, play_ns, entrant, chosen, least_lead)
                                    : JUDGE(allocation, events_ns, entrant, chosen, least_lead);
        chosen = candidate->standing == PB_ELIGIBLE && lead == RP_OUTCOME_FASTER ? entrant : chosen;
        if (candidate->standing == PB_ASIDE && (candidate->strategy->traits & PB_STRATEGY_ENTITY)) {
            timing.plain_ecs_us = saved.value;
        }
    }
    timing.chosen = chosen - PB_FIRST_CANDIDATE_ENTRANT;
    const rp_times baseline = TIMES(allocation, PB_BASELINE_ENTRANT, events_ns);
    timing.outcome =
        rp_judge(widened(rp_speedup(TIMES(allocation, chosen, events_ns), baseline),
                         allocation->round_count, tested),
                 rp_control_stray(TIMES(allocation, PB_CONTROL_ENTRANT, events_ns), baseline));

    rp_fastest dense = {0};
    for (size_t i = 0; layout != NULL && i < candidates->count; i++) {
        const size_t entrant = PB_FIRST_CANDIDATE_ENTRANT + i;
        if (candidates->items[i].standing == PB_DENSE &&
            JUDGE(layout, play_ns, entrant, chosen, 0) == RP_OUTCOME_FASTER &&
            JUDGE(layout, iterate_ns, entrant, chosen, least_lead) == RP_OUTCOME_FASTER) {
            rp_fastest_offer(&dense, &candidates->items[i],
                             rp_typical_time(TIMES(layout, entrant, play_ns)).value);
        }
        if (dense.entrant == &candidates->items[i]) {
            timing.dense_strategy = candidates->items[i].strategy->name;
            timing.dense_saved_us = layout_saving(usage, layout, entrant, chosen).value;
        }
    }
    return timing;
}
