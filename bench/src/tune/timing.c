#include "tune/timing.h"

#include "measure/measure.h"
#include "tune/choice.h"
#include "tune/verdict.h"

#include <reports/judge.h>
#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>

enum {
    MOST_ENTRANTS = PB_FIRST_CANDIDATE_ENTRANT + RP_TYPE_TIMINGS + PB_MAX_ALLOCATORS
};

typedef struct conditions {
    const pb_allocators *allocators;
    uint32_t rounds;
    pb_progress *progress;
    size_t tested;
} conditions;

/* The saving over each allocator's malloc. */
typedef struct savings {
    rp_interval over[PB_MAX_ALLOCATORS];
} savings;

static bool is_present(const sc_trace *trace) {
    return trace->outline.frame_count > 0;
}

double pb_trials_work(const pb_trials *trials) {
    double measurements = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const pb_trial *trial = &trials->items[i];
        measurements += 1 + is_present(&trial->layout) + is_present(&trial->curve);
    }
    return measurements;
}

/* The system malloc, its control, the candidates, then malloc on the other allocators. Gives how
 * many. */
static size_t list_entrants(const pb_trial *trial, const pb_allocators *allocators,
                            const pb_pool_size *size, pb_entrant_request *entrants) {
    const pb_candidates *candidates = &trial->candidates;
    const pb_allocator *system = &allocators->items[0];
    size_t count = 0;
    entrants[count++] =
        (pb_entrant_request){.strategy = "malloc", .allocator = system, .role = RP_ROLE_BASELINE};
    entrants[count++] =
        (pb_entrant_request){.strategy = "malloc", .allocator = system, .role = RP_ROLE_CONTROL};
    for (size_t i = 0; i < candidates->count; i++) {
        entrants[count++] = (pb_entrant_request){
            .strategy = candidates->items[i].strategy->name, .allocator = system, .sizes = size};
    }
    for (size_t i = 1; i < allocators->count; i++) {
        entrants[count++] =
            (pb_entrant_request){.strategy = "malloc", .allocator = &allocators->items[i]};
    }
    return count;
}

typedef struct lineup {
    pb_pool_size size;
    pb_entrant_request entrants[MOST_ENTRANTS];
} lineup;

/* The events pass runs on the heap and pools that a first pass has warmed, which makes its saving
 * the one of steady play. The types' rounds are interleaved, so that their savings can be ranked.
 */
static bool time_allocation(const conditions *on, const pb_trials *trials,
                            const rp_tuned_scenario *scenario, lineup *lineups,
                            rp_scenario *measured) {
    pb_measure_job *jobs = sc_alloc(trials->count, sizeof *jobs);
    for (size_t t = 0; t < trials->count; t++) {
        const pb_trial *trial = &trials->items[t];
        const rp_pool_plan *plan = &scenario->types[trial->type].plan;
        lineups[t].size = (pb_pool_size){plan->initial, plan->growth_step};
        const size_t count =
            list_entrants(trial, on->allocators, &lineups[t].size, lineups[t].entrants);
        jobs[t] = (pb_measure_job){&trial->allocation, lineups[t].entrants, count};
    }
    const pb_measure_settings events = {.rounds = on->rounds,
                                        .passes = PB_PASS_EVENTS,
                                        .skip_updates = true,
                                        .progress = on->progress};
    const bool done = pb_measure_together(jobs, trials->count, &events, measured);
    free(jobs);
    return done;
}

static bool time_strategies(const conditions *on, const pb_trial *trial, const lineup *entered,
                            const rp_scenario *allocation, rp_tuned_type *type, savings *saved) {
    const size_t on_system = PB_FIRST_CANDIDATE_ENTRANT + trial->candidates.count;
    const pb_measure_settings frames = {.rounds = on->rounds, .progress = on->progress};
    const bool swept = is_present(&trial->layout);
    rp_scenario layout = {0};
    bool measured = true;
    if (swept) {
        measured = pb_measure(&trial->layout, entered->entrants, on_system, &frames, &layout);
    }
    if (measured) {
        type->timing = pb_time_strategies(&type->usage, &trial->candidates, allocation,
                                          swept ? &layout : NULL, on->tested);
        for (size_t i = 0; i < on->allocators->count; i++) {
            saved->over[i] = pb_allocation_saving(&type->usage, allocation,
                                                  PB_FIRST_CANDIDATE_ENTRANT + type->timing.chosen,
                                                  i > 0 ? on_system + i - 1 : PB_BASELINE_ENTRANT);
        }
    }
    rp_scenario_free(&layout);
    return measured;
}

static double worst_play_frame_us(const rp_scenario *measured, size_t entrant) {
    double worst_ns = NAN;
    for (size_t frame = 0; frame < measured->frame_count; frame++) {
        if (!measured->loading[frame]) {
            worst_ns = fmax(worst_ns, measured->entrants[entrant].frame_ns[frame]);
        }
    }
    return worst_ns / 1e3;
}

static bool time_curve(const conditions *on, const pb_trial *trial, rp_tuned_type *type) {
    pb_pool_size sizes[RP_CURVE_POINTS];
    pb_entrant_request entrants[RP_CURVE_POINTS];
    for (size_t i = 0; i < type->plan.curve_count; i++) {
        sizes[i] = (pb_pool_size){.capacity = type->plan.curve[i].capacity,
                                  .growth_step = type->plan.growth_step};
        entrants[i] =
            (pb_entrant_request){.strategy = trial->curve.outline.parallel ? "concurrent" : "stack",
                                 .allocator = &on->allocators->items[0],
                                 .sizes = &sizes[i]};
    }
    /* A frame's median needs fewer rounds than an interval does, and an odd number. */
    const pb_measure_settings settings = {
        .rounds = on->rounds / 2 | 1, .skip_updates = true, .progress = on->progress};
    rp_scenario measured = {0};
    const bool done =
        pb_measure(&trial->curve, entrants, type->plan.curve_count, &settings, &measured);
    for (size_t i = 0; done && i < type->plan.curve_count; i++) {
        type->timing.worst_frame_us[i] = worst_play_frame_us(&measured, i);
    }
    rp_scenario_free(&measured);
    return done;
}

/* A game has one malloc, so the best is the one that leaves the pools least to save in all. */
static void name_best_malloc(const pb_trials *trials, const savings *saved,
                             const pb_allocators *allocators, rp_tuned_scenario *scenario) {
    rp_fastest fastest = {0};
    double left_us[PB_MAX_ALLOCATORS] = {0};
    for (size_t i = 0; i < allocators->count; i++) {
        for (size_t t = 0; t < trials->count; t++) {
            left_us[i] += isnan(saved[t].over[0].value) ? 0 : saved[t].over[i].value;
        }
        rp_fastest_offer(&fastest, &allocators->items[i], left_us[i]);
    }
    const pb_allocator *best = fastest.entrant;
    for (size_t t = 0; t < trials->count; t++) {
        scenario->types[trials->items[t].type].timing.saved_over_best_us =
            saved[t].over[best - allocators->items];
    }
    scenario->best_malloc = sc_copy_text(best->name);
}

bool pb_run_trials(const pb_trials *trials, const pb_allocators *allocators, uint32_t rounds,
                   pb_progress *progress, rp_tuned_scenario *scenario) {
    const conditions on = {allocators, rounds, progress, trials->count};
    lineup *lineups = sc_alloc(trials->count, sizeof *lineups);
    rp_scenario *allocations = sc_alloc(trials->count, sizeof *allocations);
    savings *saved = sc_alloc(trials->count + 1, sizeof *saved);
    bool measured = time_allocation(&on, trials, scenario, lineups, allocations);
    for (size_t t = 0; measured && t < trials->count; t++) {
        const pb_trial *trial = &trials->items[t];
        rp_tuned_type *type = &scenario->types[trial->type];
        measured = time_strategies(&on, trial, &lineups[t], &allocations[t], type, &saved[t]);
        if (measured && is_present(&trial->curve)) {
            measured = time_curve(&on, trial, type);
        }
        type->decision = pb_decide(scenario, type, &trial->source);
    }
    if (measured && trials->count > 0 && allocators->count > 1) {
        name_best_malloc(trials, saved, allocators, scenario);
    }
    for (size_t t = 0; t < trials->count; t++) {
        rp_scenario_free(&allocations[t]);
    }
    free(allocations);
    free(lineups);
    free(saved);
    return measured;
}
