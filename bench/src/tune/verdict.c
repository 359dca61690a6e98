#include "tune/verdict.h"

#include "analysis/order.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A recording has dozens of sites that run once a frame and would save nanoseconds each. */
    MINOR_DIVISOR = 20,
    LEAST_LATER_POOLS = 4,

    LEAST_TIMED_SPAWNS = 100, /* fewer would time a process's first calls, not the pool */
    POOL_COST_NS = 10         /* a generous price for a get and a return */
};

static const double most_of_saving = 0.8;

/* A rare type is worth a pool if its stated cost takes this share of one frame. */
static const double least_hitch_share = 0.001;

/* A call site that takes less of a frame than this is no reason to change code. */
static const double least_site_us = 0.1;
/* And one that takes more than this is a reason, however rare its calls. */
static const double costly_site_us = 10;

double pb_likely_us(const rp_tuned_type *type) {
    /* A malloc and a free, and for a block that glibc may map afresh a fault on each page. */
    const double call_us = 0.02 + (type->size >= 32 << 10 ? type->size / 4096.0 * 0.25 : 0);
    return fmax(type->usage.game_us, type->usage.spawns_per_frame * call_us);
}

static rp_reason judge_stated_cost(const rp_tuned_type *type, double frame_seconds) {
    if (type->stated_cost_ns <= POOL_COST_NS) {
        return RP_REASON_STATED_COST_TOO_LOW;
    }
    const double burst_ns = type->stated_cost_ns * type->usage.largest_burst;
    if (type->usage.steady_per_second < RP_LEAST_SPAWNS_PER_SECOND &&
        burst_ns < least_hitch_share * frame_seconds * 1e9) {
        return RP_REASON_STATED_COST_TOO_RARE;
    }
    return RP_REASON_STATED_COST;
}

static rp_reason judge_timing(const rp_type_timing *timing) {
    if (isnan(timing->strategies[timing->chosen].allocation_us.low)) {
        return RP_REASON_TOO_QUICK_TO_TIME;
    }
    if (timing->outcome == RP_OUTCOME_FASTER) {
        return RP_REASON_GAIN;
    }
    if (!isnan(timing->plain_ecs_us)) {
        return RP_REASON_ENTITY_WITHOUT_GAIN;
    }
    return timing->outcome == RP_OUTCOME_SLOWER ? RP_REASON_LOSS : RP_REASON_WITHIN_NOISE;
}

static rp_reason explain_no_play(const rp_tuned_type *type) {
    if (type->usage.spawns == 0) {
        return RP_REASON_NEVER_MADE;
    }
    return type->lower_bound ? RP_REASON_COUNT_NEVER_RISES : RP_REASON_ONLY_LOADING;
}

static bool is_rare(const rp_tuned_type *type) {
    const rp_usage *usage = &type->usage;
    if (usage->play_spawns == 1) {
        return true;
    }
    const bool costly = type->call_site && !usage->lopsided && pb_likely_us(type) > costly_site_us;
    return usage->steady_per_second < RP_LEAST_SPAWNS_PER_SECOND && !usage->in_waves && !costly;
}

static rp_reason explain_rarity(const rp_tuned_type *type) {
    if (type->lower_bound) {
        return RP_REASON_COUNTS_TOO_LOW;
    }
    if (type->usage.play_spawns == 1) {
        return RP_REASON_MADE_ONCE;
    }
    if (type->usage.spawns_per_second < RP_LEAST_SPAWNS_PER_SECOND) {
        return RP_REASON_RARE;
    }
    return RP_REASON_RARE_BUT_FOR_BURSTS;
}

static bool is_minor(double site_us, double costliest_us) {
    return site_us < least_site_us && site_us * MINOR_DIVISOR < costliest_us;
}

static bool ends_in_its_frame(const rp_usage *usage) {
    return usage->same_frame_share > 0.999;
}

/* A gamepool pool keeps its sizes, however briefly its objects live. */
static bool is_in_frame_heap(const rp_tuned_scenario *scenario, const rp_tuned_type *type) {
    return ends_in_its_frame(&type->usage) && !scenario->sliced &&
           fnmatch("\\[gamepool*", type->site, 0) != 0;
}

static rp_reason find_reason(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                             sc_origin origin) {
    const rp_usage *usage = &type->usage;
    if (usage->play_spawns == 0) {
        return explain_no_play(type);
    }
    if (usage->leaks) {
        return RP_REASON_LEAK;
    }
    if (type->stated_cost_ns > 0) {
        return judge_stated_cost(type, scenario->frame_seconds);
    }
    if (origin == SC_ORIGIN_ENGINE) {
        return RP_REASON_ENGINE_OBJECT;
    }
    if (type->in_game_heap) {
        return is_in_frame_heap(scenario, type) ? RP_REASON_IN_FRAME_HEAP : RP_REASON_IN_GAME_HEAP;
    }
    if (is_rare(type)) {
        return explain_rarity(type);
    }
    if (type->growing_buffer) {
        return RP_REASON_GROWING_BUFFER;
    }
    if (usage->only_grows) {
        return RP_REASON_ONLY_GROWS;
    }
    if (usage->play_spawns < LEAST_TIMED_SPAWNS) {
        return RP_REASON_TOO_FEW_TO_TIME;
    }
    if (type->plan.bytes > RP_MOST_TIMED_BYTES ||
        (uint64_t)usage->peak_live * type->size > RP_MOST_TIMED_BYTES) {
        return RP_REASON_TOO_LARGE_TO_TIME;
    }
    if (type->timing.count > 0) {
        return judge_timing(&type->timing);
    }
    if (type->call_site && is_minor(pb_likely_us(type), scenario->costliest_open_us)) {
        return RP_REASON_MINOR_SITE;
    }
    return RP_REASON_NOT_TIMED;
}

/* It has no default, so the compiler asks for the verdict of each new reason. */
static rp_verdict verdict_for(rp_reason reason) {
    switch (reason) {
    case RP_REASON_GAIN:
    case RP_REASON_STATED_COST:
    case RP_REASON_KEPT:
        return RP_VERDICT_POOL;
    case RP_REASON_COUNT_NEVER_RISES:
    case RP_REASON_COUNTS_TOO_LOW:
    case RP_REASON_ENGINE_OBJECT:
    case RP_REASON_IN_GAME_HEAP:
    case RP_REASON_TOO_FEW_TO_TIME:
    case RP_REASON_TOO_LARGE_TO_TIME:
    case RP_REASON_NOT_TIMED:
    case RP_REASON_TOO_QUICK_TO_TIME:
    case RP_REASON_ENTITY_WITHOUT_GAIN:
    case RP_REASON_WITHIN_NOISE:
        return RP_VERDICT_INCONCLUSIVE;
    case RP_REASON_NEVER_MADE:
    case RP_REASON_ONLY_LOADING:
    case RP_REASON_STATED_COST_TOO_LOW:
    case RP_REASON_STATED_COST_TOO_RARE:
    case RP_REASON_IN_FRAME_HEAP:
    case RP_REASON_MADE_ONCE:
    case RP_REASON_RARE:
    case RP_REASON_RARE_BUT_FOR_BURSTS:
    case RP_REASON_GROWING_BUFFER:
    case RP_REASON_ONLY_GROWS:
    case RP_REASON_LEAK:
    case RP_REASON_MINOR_SITE:
    case RP_REASON_NEGLIGIBLE:
    case RP_REASON_NOT_OURS:
    case RP_REASON_LOSS:
        break;
    }
    return RP_VERDICT_DONT_POOL;
}

static bool is_capped_voice(const rp_tuned_type *type) {
    return type->plan.max_live > 0 && (fnmatch("*voice*", type->name, FNM_CASEFOLD) == 0 ||
                                       fnmatch("*sound*", type->name, FNM_CASEFOLD) == 0 ||
                                       fnmatch("*sfx*", type->name, FNM_CASEFOLD) == 0);
}

static rp_remedy find_remedy(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                             rp_verdict verdict) {
    const rp_usage *usage = &type->usage;
    if (usage->leaks || type->in_game_heap) {
        return RP_REMEDY_NONE;
    }
    if (type->growing_buffer) {
        return RP_REMEDY_RESERVE;
    }
    if (is_capped_voice(type)) {
        return RP_REMEDY_VOICE;
    }
    if (verdict == RP_VERDICT_DONT_POOL || usage->in_bulk) {
        return RP_REMEDY_NONE;
    }
    if (ends_in_its_frame(usage) && usage->peak_live == 1) {
        return RP_REMEDY_HOIST;
    }
    if (ends_in_its_frame(usage) && !usage->several_threads && !scenario->sliced) {
        return RP_REMEDY_ARENA;
    }
    return type->mixed_sizes ? RP_REMEDY_SIZE_CLASSES : RP_REMEDY_NONE;
}

rp_decision pb_decide(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                      const sc_type *source) {
    const pb_candidates candidates = pb_candidates_for(source, &type->usage);
    const rp_type_timing *timing = &type->timing;
    const rp_reason reason = find_reason(scenario, type, source->origin);
    rp_decision made = {.verdict = verdict_for(reason),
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
    made.remedy = find_remedy(scenario, type, made.verdict);
    const size_t local = pb_candidate_with(&candidates, PB_STRATEGY_OWN_THREAD);
    if (timing->count == candidates.count && local < timing->count &&
        candidates.items[local].standing == PB_ASIDE &&
        timing->strategies[local].allocation_us.low > fmax(made.saved_us.value, 0)) {
        made.thread_local_us = timing->strategies[local].allocation_us.value;
    }
    return made;
}

int pb_busiest_first(const rp_tuned_type *a, const rp_tuned_type *b) {
    int order = pb_rising(a->call_site, b->call_site);
    if (a->call_site && b->call_site) {
        order = pb_most_first(pb_likely_us(a), pb_likely_us(b));
    }
    order = pb_then(order, pb_rising(b->usage.play_spawns, a->usage.play_spawns));
    return pb_then(order, strcmp(a->name, b->name));
}

static bool is_new_pool(const rp_tuned_type *type) {
    return type->decision.verdict == RP_VERDICT_POOL && !type->kept;
}

/* New pools come first, then kept ones, then what is undecided. */
static unsigned place_in_table(const rp_tuned_type *type) {
    if (type->decision.verdict == RP_VERDICT_POOL) {
        return type->kept ? 1 : 0;
    }
    return type->decision.verdict == RP_VERDICT_INCONCLUSIVE ? 2 : 3;
}

static int by_rank(const void *left, const void *right) {
    const rp_tuned_type *a = left;
    const rp_tuned_type *b = right;
    int order = pb_rising(place_in_table(a), place_in_table(b));
    if (is_new_pool(a) && is_new_pool(b)) {
        order = pb_most_first(a->decision.saved_us.value, b->decision.saved_us.value);
    }
    return order != 0 ? order : pb_busiest_first(a, b);
}

static void withdraw(rp_decision *decision, rp_reason reason) {
    if (decision->verdict != RP_VERDICT_DONT_POOL) {
        decision->verdict = verdict_for(reason);
        decision->reason = reason;
        decision->remedy = RP_REMEDY_NONE;
        decision->adaptive = false;
    }
}

/* These sites were timed for what another malloc would bring. */
static void withdraw_advice(rp_tuned_scenario *scenario) {
    double most_us = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        most_us = fmax(most_us, scenario->types[t].decision.saved_us.value);
    }
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        rp_decision *decision = &scenario->types[t].decision;
        if (type->is_system) {
            withdraw(decision, RP_REASON_NOT_OURS);
            decision->remedy = RP_REMEDY_NONE;
        } else if (type->call_site && decision->reason != RP_REASON_STATED_COST &&
                   is_minor(decision->saved_us.value, most_us)) {
            withdraw(decision, RP_REASON_NEGLIGIBLE);
        }
    }
}

/* How few of the pools bring most of their saving; 0 if that leaves out too few to matter. */
static size_t count_first_pools(const rp_tuned_type *pools, size_t count) {
    double saved_us = 0;
    for (size_t i = 0; i < count; i++) {
        saved_us += pools[i].decision.saved_us.value;
    }
    size_t first = 0;
    for (double left_us = most_of_saving * saved_us; first < count && left_us > 0; first++) {
        left_us -= pools[first].decision.saved_us.value;
    }
    return first + LEAST_LATER_POOLS <= count ? first : 0;
}

void pb_rank_types(rp_tuned_scenario *scenario) {
    rp_tuned_type *types = scenario->types;
    withdraw_advice(scenario);
    qsort(types, scenario->type_count, sizeof *types, by_rank);
    size_t pools = 0;
    while (pools < scenario->type_count && is_new_pool(&types[pools])) {
        pools++;
    }
    for (size_t i = 1; i < pools; i++) {
        types[i].decision.tied =
            types[i].decision.saved_us.high >= types[i - 1].decision.saved_us.low;
    }
    scenario->first_pools = count_first_pools(types, pools);
}
