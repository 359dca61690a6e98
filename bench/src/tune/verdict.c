#include "tune/verdict.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A recording has dozens of sites that run once a frame and would save nanoseconds each. */
    MINOR_DIVISOR = 20,

    LEAST_TIMED_SPAWNS = 100, /* fewer would time a process's first calls, not the pool */
    POOL_COST_NS = 10         /* a generous price for a get and a return */
};

/* A rare type is worth a pool if its stated cost takes this share of one frame. */
static const double least_hitch_share = 0.001;

/* A call site that takes less of a frame than this is no reason to change code. */
static const double least_site_us = 0.1;

double pb_likely_us(const rp_tuned_type *type) {
    /* A malloc and a free, and for a block that glibc may map afresh a fault on each page. */
    const double call_us = 0.02 + (type->size >= 32 << 10 ? type->size / 4096.0 * 0.25 : 0);
    return fmax(type->usage.game_us, type->usage.spawns_per_frame * call_us);
}

static rp_reason judge_stated_cost(const rp_tuned_type *type, double frame_seconds) {
    const double burst_ns = type->stated_cost_ns * type->usage.largest_burst;
    return type->stated_cost_ns <= POOL_COST_NS ? RP_REASON_STATED_COST_TOO_LOW
           : type->usage.steady_per_second < RP_LEAST_SPAWNS_PER_SECOND &&
                   burst_ns < least_hitch_share * frame_seconds * 1e9
               ? RP_REASON_STATED_COST_TOO_RARE
               : RP_REASON_STATED_COST;
}

static rp_reason judge_timing(const rp_type_timing *timing) {
    return isnan(timing->strategies[timing->chosen].allocation_us.low) ? RP_REASON_TOO_QUICK_TO_TIME
           : timing->outcome == RP_OUTCOME_FASTER                      ? RP_REASON_GAIN
           : !isnan(timing->plain_ecs_us)         ? RP_REASON_ENTITY_WITHOUT_GAIN
           : timing->outcome == RP_OUTCOME_SLOWER ? RP_REASON_LOSS
                                                  : RP_REASON_WITHIN_NOISE;
}

static rp_reason find_reason(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                             sc_origin origin) {
    const rp_usage *usage = &type->usage;
    if (usage->play_spawns == 0) {
        return usage->spawns == 0  ? RP_REASON_NEVER_MADE
               : type->lower_bound ? RP_REASON_COUNT_NEVER_RISES
                                   : RP_REASON_ONLY_LOADING;
    }
    if (type->stated_cost_ns > 0) {
        return judge_stated_cost(type, scenario->frame_seconds);
    }
    if (origin == SC_ORIGIN_ENGINE) {
        return RP_REASON_ENGINE_OBJECT;
    }
    if (usage->leaks) {
        return RP_REASON_LEAK;
    }
    const bool costly =
        type->call_site && !usage->lopsided && pb_likely_us(type) > 100 * least_site_us;
    if (usage->play_spawns == 1 ||
        (usage->steady_per_second < RP_LEAST_SPAWNS_PER_SECOND && !usage->in_waves && !costly)) {
        return type->lower_bound         ? RP_REASON_COUNTS_TOO_LOW
               : usage->play_spawns == 1 ? RP_REASON_MADE_ONCE
               : usage->spawns_per_second < RP_LEAST_SPAWNS_PER_SECOND
                   ? RP_REASON_RARE
                   : RP_REASON_RARE_BUT_FOR_BURSTS;
    }
    if (type->growing_buffer || usage->only_grows) {
        return type->growing_buffer ? RP_REASON_GROWING_BUFFER : RP_REASON_ONLY_GROWS;
    }
    if (usage->play_spawns < LEAST_TIMED_SPAWNS) {
        return RP_REASON_TOO_FEW_TO_TIME;
    }
    if (type->plan.bytes > RP_MOST_TIMED_BYTES ||
        (uint64_t)usage->peak_live * type->size > RP_MOST_TIMED_BYTES) {
        return RP_REASON_TOO_LARGE_TO_TIME;
    }
    if (type->call_site && type->timing.count == 0 && pb_likely_us(type) < least_site_us &&
        pb_likely_us(type) * MINOR_DIVISOR < scenario->costliest_open_us) {
        return RP_REASON_MINOR_SITE;
    }
    return type->timing.count > 0 ? judge_timing(&type->timing) : RP_REASON_NOT_TIMED;
}

static bool is_sound(const rp_tuned_type *type) {
    return type->plan.max_live > 0 && (fnmatch("*voice*", type->name, FNM_CASEFOLD) == 0 ||
                                       fnmatch("*sound*", type->name, FNM_CASEFOLD) == 0 ||
                                       fnmatch("*sfx*", type->name, FNM_CASEFOLD) == 0);
}

static rp_remedy find_remedy(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                             const rp_decision *made) {
    const rp_usage *usage = &type->usage;
    if (type->growing_buffer) {
        return RP_REMEDY_RESERVE;
    }
    return is_sound(type)                                             ? RP_REMEDY_VOICE
           : made->verdict == RP_VERDICT_DONT_POOL || usage->in_bulk  ? RP_REMEDY_NONE
           : usage->same_frame_share > 0.999 && usage->peak_live == 1 ? RP_REMEDY_HOIST
           : usage->same_frame_share > 0.999 && !usage->several_threads && !scenario->sliced
               ? RP_REMEDY_ARENA
           : type->mixed_sizes ? RP_REMEDY_SIZE_CLASSES
                               : RP_REMEDY_NONE;
}

rp_decision pb_decide(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                      const sc_type *source) {
    const pb_candidates candidates = pb_candidates_for(source, &type->usage);
    const rp_type_timing *timing = &type->timing;
    const rp_reason reason = find_reason(scenario, type, source->origin);
    rp_decision made = {.verdict = reason < RP_REASON_COUNT_NEVER_RISES ? RP_VERDICT_POOL
                                   : reason < RP_REASON_NEVER_MADE      ? RP_VERDICT_INCONCLUSIVE
                                                                        : RP_VERDICT_DONT_POOL,
                        .reason = reason,
                        .strategy = timing->count > 0 ? timing->strategies[timing->chosen].strategy
                                                      : candidates.items[0].strategy->name,
                        .saved_us = {NAN, NAN, NAN},
                        .thread_local_us = NAN};
    if (timing->count > 0) {
        made.saved_us = timing->strategies[timing->chosen].allocation_us;
    } else if (type->stated_cost_ns > 0 && type->usage.play_spawns > 0) {
        made.saved_us.value = type->stated_cost_ns * type->usage.spawns_per_frame / 1e3;
    }
    made.adaptive = made.verdict != RP_VERDICT_DONT_POOL &&
                    pb_candidate_with(&candidates, PB_STRATEGY_ELASTIC) < candidates.count &&
                    strcmp(made.strategy, "adaptive") != 0;
    made.remedy = find_remedy(scenario, type, &made);
    const size_t local = pb_candidate_with(&candidates, PB_STRATEGY_OWN_THREAD);
    if (timing->count == candidates.count && local < timing->count &&
        candidates.items[local].standing == PB_ASIDE &&
        timing->strategies[local].allocation_us.low > fmax(made.saved_us.value, 0)) {
        made.thread_local_us = timing->strategies[local].allocation_us.value;
    }
    return made;
}

int pb_busiest_first(const rp_tuned_type *a, const rp_tuned_type *b) {
    if (a->call_site && b->call_site && pb_likely_us(a) != pb_likely_us(b)) {
        return pb_likely_us(a) > pb_likely_us(b) ? -1 : 1;
    }
    if (a->call_site != b->call_site) {
        return a->call_site ? 1 : -1;
    }
    if (a->usage.play_spawns != b->usage.play_spawns) {
        return a->usage.play_spawns > b->usage.play_spawns ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

static int by_rank(const void *left, const void *right) {
    const rp_decision *a = &((const rp_tuned_type *)left)->decision;
    const rp_decision *b = &((const rp_tuned_type *)right)->decision;
    if (a->verdict != b->verdict) {
        return a->verdict < b->verdict ? -1 : 1;
    }
    if ((a->reason == RP_REASON_KEPT) != (b->reason == RP_REASON_KEPT)) {
        return a->reason == RP_REASON_KEPT ? 1 : -1;
    }
    if (a->verdict == RP_VERDICT_POOL && a->reason != RP_REASON_KEPT &&
        a->saved_us.value != b->saved_us.value) {
        return a->saved_us.value > b->saved_us.value ? -1 : 1;
    }
    return pb_busiest_first(left, right);
}

/* These sites were timed for what another malloc would bring. */
static void withdraw_advice(rp_tuned_scenario *scenario) {
    double most_us = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        most_us = fmax(most_us, scenario->types[t].decision.saved_us.value);
    }
    for (rp_tuned_type *type = scenario->types; type < scenario->types + scenario->type_count;
         type++) {
        rp_decision *own = &type->decision;
        const bool negligible = type->call_site && own->reason != RP_REASON_STATED_COST &&
                                own->saved_us.value < least_site_us &&
                                own->saved_us.value * MINOR_DIVISOR < most_us;
        if (own->verdict != RP_VERDICT_DONT_POOL && (type->is_system || negligible)) {
            own->verdict = RP_VERDICT_DONT_POOL;
            own->reason = type->is_system ? RP_REASON_NOT_OURS : RP_REASON_NEGLIGIBLE;
            own->remedy = RP_REMEDY_NONE;
            own->adaptive = false;
        }
        own->remedy = type->is_system ? RP_REMEDY_NONE : own->remedy;
    }
}

void pb_rank_types(rp_tuned_scenario *scenario) {
    rp_tuned_type *types = scenario->types;
    withdraw_advice(scenario);
    qsort(types, scenario->type_count, sizeof *types, by_rank);
    size_t pools = 0;
    double saved_us = 0;
    for (; pools < scenario->type_count && types[pools].decision.verdict == RP_VERDICT_POOL &&
           !types[pools].kept;
         pools++) {
        rp_decision *own = &types[pools].decision;
        saved_us += own->saved_us.value;
        own->tied = pools > 0 && own->saved_us.high >= types[pools - 1].decision.saved_us.low;
    }
    size_t first = 0;
    for (double left_us = 0.8 * saved_us; first < pools && left_us > 0; first++) {
        left_us -= types[first].decision.saved_us.value;
    }
    scenario->first_pools = first + 4 <= pools ? first : 0;
}
