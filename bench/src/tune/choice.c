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
static rp_interval saving_us(rp_times times, rp_times other, double per_frame, uint64_t timed) {
    rp_moments savings = {0};
    for (size_t r = 0; r < times.count; r++) {
        const double ns = rp_time_in_round(other, r) - rp_time_in_round(times, r);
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

/* One type's measurements. `layout` is NULL unless the game sweeps its objects. */
typedef struct measured_type {
    const rp_usage *usage;
    const pb_candidates *candidates;
    const rp_scenario *allocation, *layout;
} measured_type;

/* A pool that is quick to get from and slow to sweep is no gain, so where the objects are swept,
 * whole frames choose. */
static bool has_clear_lead(const measured_type *type, size_t entrant, size_t other) {
    if (type->layout != NULL) {
        return JUDGE(type->layout, play_ns, entrant, other, least_lead) == RP_OUTCOME_FASTER;
    }
    return JUDGE(type->allocation, events_ns, entrant, other, least_lead) == RP_OUTCOME_FASTER;
}

static size_t choose_entrant(const measured_type *type) {
    size_t chosen = PB_FIRST_CANDIDATE_ENTRANT;
    for (size_t i = 1; i < type->candidates->count; i++) {
        const size_t entrant = PB_FIRST_CANDIDATE_ENTRANT + i;
        if (type->candidates->items[i].standing == PB_ELIGIBLE &&
            has_clear_lead(type, entrant, chosen)) {
            chosen = entrant;
        }
    }
    return chosen;
}

static void list_savings(const measured_type *type, rp_type_timing *timing) {
    timing->count = type->candidates->count;
    for (size_t i = 0; i < timing->count; i++) {
        const pb_candidate *candidate = &type->candidates->items[i];
        const size_t entrant = PB_FIRST_CANDIDATE_ENTRANT + i;
        timing->strategies[i] = (rp_timing){
            candidate->strategy->name,
            pb_allocation_saving(type->usage, type->allocation, entrant, PB_BASELINE_ENTRANT),
            layout_saving(type->usage, type->layout, entrant, PB_BASELINE_ENTRANT)};
        if (candidate->standing == PB_ASIDE && (candidate->strategy->traits & PB_STRATEGY_ENTITY)) {
            timing->plain_ecs_us = timing->strategies[i].allocation_us.value;
        }
    }
}

static rp_outcome judge_against_malloc(const rp_scenario *allocation, size_t entrant,
                                       size_t tested) {
    const rp_times baseline = TIMES(allocation, PB_BASELINE_ENTRANT, events_ns);
    const rp_times control = TIMES(allocation, PB_CONTROL_ENTRANT, events_ns);
    const rp_interval speedup = rp_speedup(TIMES(allocation, entrant, events_ns), baseline);
    return rp_judge(widened(speedup, allocation->round_count, tested),
                    rp_control_stray(control, baseline));
}

static void find_dense_option(const measured_type *type, size_t chosen, rp_type_timing *timing) {
    const rp_scenario *layout = type->layout;
    rp_fastest fastest = {0};
    for (size_t i = 0; i < type->candidates->count; i++) {
        const size_t entrant = PB_FIRST_CANDIDATE_ENTRANT + i;
        if (type->candidates->items[i].standing == PB_DENSE &&
            JUDGE(layout, play_ns, entrant, chosen, 0) == RP_OUTCOME_FASTER &&
            JUDGE(layout, iterate_ns, entrant, chosen, least_lead) == RP_OUTCOME_FASTER) {
            rp_fastest_offer(&fastest, &type->candidates->items[i],
                             rp_typical_time(TIMES(layout, entrant, play_ns)).value);
        }
    }
    const pb_candidate *dense = fastest.entrant;
    if (dense != NULL) {
        const size_t entrant =
            PB_FIRST_CANDIDATE_ENTRANT + (size_t)(dense - type->candidates->items);
        timing->dense_strategy = dense->strategy->name;
        timing->dense_saved_us = layout_saving(type->usage, layout, entrant, chosen).value;
    }
}

rp_type_timing pb_time_strategies(const rp_usage *usage, const pb_candidates *candidates,
                                  const rp_scenario *allocation, const rp_scenario *layout,
                                  size_t tested) {
    const measured_type type = {usage, candidates, allocation, layout};
    const size_t chosen = choose_entrant(&type);
    rp_type_timing timing = pb_no_timing();
    list_savings(&type, &timing);
    timing.chosen = chosen - PB_FIRST_CANDIDATE_ENTRANT;
    timing.outcome = judge_against_malloc(allocation, chosen, tested);
    if (layout != NULL) {
        find_dense_option(&type, chosen, &timing);
    }
    return timing;
}
