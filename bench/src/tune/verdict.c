#include "tune/verdict.h"

#include "analysis/order.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_LATER_POOLS = 4,

    LEAST_TIMED_SPAWNS = 100, /* fewer would time a process's first calls, not the pool */
    POOL_COST_NS = 10         /* a generous price for a get and a return */
};

static const double most_of_saving = 0.8;

/* A rare type is worth a pool if its stated cost takes this share of one frame. */
static const double least_hitch_share = 0.001;

/* A type under this share of reuse is not being recycled. */
static const double least_reuse_share = 0.05;

bool pb_is_recycled(const rp_usage *usage) {
    return isnan(usage->reuse_share) || usage->reuse_share >= least_reuse_share;
}

bool pb_ends_in_its_frame(const rp_usage *usage) {
    return usage->same_frame_share > 0.999;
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
    return usage->steady_per_second < RP_LEAST_SPAWNS_PER_SECOND && !usage->in_waves;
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

/* No rule here goes by the clock, which follows the machine's load. A site stays minor unless
 * changes.h finds a change for it. */
static rp_reason judge_call_site(const rp_tuned_type *type) {
    static const rp_reason by_heap[] = {[RP_HEAP_GENERAL] = RP_REASON_IN_GAME_HEAP,
                                        [RP_HEAP_ARENA] = RP_REASON_IN_FRAME_HEAP,
                                        [RP_HEAP_POOL] = RP_REASON_IN_GAME_POOL};
    if (type->heap != RP_HEAP_MALLOC) {
        return by_heap[type->heap];
    }
    if (type->growing_buffer) {
        return RP_REASON_MINOR_SITE;
    }
    if (type->usage.play_spawns == 1) {
        return RP_REASON_MADE_ONCE;
    }
    return pb_is_recycled(&type->usage) ? RP_REASON_MINOR_SITE : RP_REASON_NO_REUSE;
}

static rp_reason find_reason(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                             sc_origin origin) {
    const rp_usage *usage = &type->usage;
    if (usage->play_spawns == 0) {
        return explain_no_play(type);
    }
    if (type->is_managed) {
        return type->has_managed_pool ? RP_REASON_GARBAGE : RP_REASON_NO_REUSE;
    }
    if (usage->leaks) {
        return RP_REASON_LEAK;
    }
    if (type->is_system) {
        return RP_REASON_NOT_OURS;
    }
    if (type->stated_cost_ns > 0) {
        return judge_stated_cost(type, scenario->frame_seconds);
    }
    if (origin == SC_ORIGIN_ENGINE) {
        return RP_REASON_ENGINE_OBJECT;
    }
    if (type->call_site) {
        return judge_call_site(type);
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
    return RP_REASON_NOT_TIMED;
}

/* It has no default, so the compiler asks for the verdict of each new reason. */
rp_verdict pb_verdict_for(rp_reason reason) {
    switch (reason) {
    case RP_REASON_GAIN:
    case RP_REASON_STATED_COST:
    case RP_REASON_KEPT:
    case RP_REASON_COSTLY_SITE:
    case RP_REASON_GARBAGE:
        return RP_VERDICT_POOL;
    case RP_REASON_COUNT_NEVER_RISES:
    case RP_REASON_COUNTS_TOO_LOW:
    case RP_REASON_ENGINE_OBJECT:
    case RP_REASON_IN_GAME_HEAP:
    case RP_REASON_IN_GAME_POOL:
    case RP_REASON_BUSY_SITE:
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
    case RP_REASON_NO_REUSE:
    case RP_REASON_UNEVEN_GROWTH:
    case RP_REASON_NOT_OURS:
    case RP_REASON_LOSS:
        break;
    }
    return RP_VERDICT_DONT_POOL;
}

/* The voice pool steals the oldest. */
static bool is_capped_voice(const rp_tuned_type *type) {
    return type->plan.max_live > 0 && type->at_cap != RP_AT_CAP_SKIP &&
           (fnmatch("*voice*", type->name, FNM_CASEFOLD) == 0 ||
            fnmatch("*sound*", type->name, FNM_CASEFOLD) == 0 ||
            fnmatch("*sfx*", type->name, FNM_CASEFOLD) == 0);
}

static rp_remedy find_remedy(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                             rp_verdict verdict) {
    const rp_usage *usage = &type->usage;
    if (usage->leaks || type->call_site) {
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
    if (pb_ends_in_its_frame(usage) && usage->peak_live == 1) {
        return RP_REMEDY_HOIST;
    }
    if (pb_ends_in_its_frame(usage) && !usage->several_threads && !scenario->sliced) {
        return RP_REMEDY_ARENA;
    }
    return RP_REMEDY_NONE;
}

rp_decision pb_decide(const rp_tuned_scenario *scenario, const rp_tuned_type *type,
                      const sc_type *source) {
    const pb_candidates candidates = pb_candidates_for(source, &type->usage);
    const rp_type_timing *timing = &type->timing;
    const rp_reason reason = find_reason(scenario, type, source->origin);
    rp_decision made = {.verdict = pb_verdict_for(reason),
                        .reason = reason,
                        .strategy = timing->count > 0 ? timing->strategies[timing->chosen].strategy
                                                      : candidates.items[0].strategy->name,
                        .saved_us = {NAN, NAN, NAN},
                        .at_most_us = NAN,
                        .thread_local_us = NAN};
    if (timing->count > 0) {
        made.saved_us = timing->strategies[timing->chosen].allocation_us;
    } else if (type->stated_cost_ns > 0 && type->usage.play_spawns > 0) {
        made.saved_us.value = type->stated_cost_ns * type->usage.spawns_per_frame / 1e3;
    }
    made.adaptive = made.verdict != RP_VERDICT_DONT_POOL && !type->is_managed &&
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
        order = pb_most_first(fmax(a->usage.game_us, 0), fmax(b->usage.game_us, 0));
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

static double saving_us(const rp_tuned_type *type) {
    return type->call_site ? type->decision.at_most_us : type->decision.saved_us.value;
}

static double garbage_bytes(const rp_tuned_type *type) {
    return type->has_managed_pool ? (double)type->usage.play_spawns * type->size : 0;
}

static int by_rank(const void *left, const void *right) {
    const rp_tuned_type *a = left;
    const rp_tuned_type *b = right;
    int order = pb_rising(place_in_table(a), place_in_table(b));
    if (a->has_managed_pool || b->has_managed_pool) {
        order = pb_then(order, pb_most_first(garbage_bytes(a), garbage_bytes(b)));
    } else if (is_new_pool(a) && is_new_pool(b)) {
        /* A replay's saving and a call site's bound do not compare. */
        order = pb_then(pb_rising(a->call_site, b->call_site),
                        pb_most_first(saving_us(a), saving_us(b)));
    }
    return order != 0 ? order : pb_busiest_first(a, b);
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
    qsort(types, scenario->type_count, sizeof *types, by_rank);
    size_t pools = 0;
    while (pools < scenario->type_count && is_new_pool(&types[pools]) && !types[pools].call_site) {
        pools++;
    }
    for (size_t i = 1; i < pools; i++) {
        types[i].decision.tied =
            types[i].decision.saved_us.high >= types[i - 1].decision.saved_us.low;
    }
    scenario->first_pools = count_first_pools(types, pools);
}
