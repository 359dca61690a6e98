#include "tune/candidates.h"

#include "measure/measure.h"

enum {
    THREADED = PB_STRATEGY_ANY_THREAD | PB_STRATEGY_OWN_THREAD
};

typedef struct needs {
    bool call_site, shared, stable, entity;
} needs;

static needs needs_of(const sc_type *type) {
    needs type_needs = {.call_site = type->origin == SC_ORIGIN_CALL_SITE,
                        .shared = (type->traits & SC_TRAIT_CROSSES_THREADS) != 0};
    /* A call site's pointers are in the game's hands, and nothing says that it sweeps them. */
    type_needs.stable =
        type_needs.call_site || type_needs.shared || (type->traits & SC_TRAIT_STABLE) != 0;
    type_needs.entity = !type_needs.stable && (type->traits & SC_TRAIT_ENTITY) != 0;
    return type_needs;
}

/* A strategy must have one of these traits. */
static uint32_t required_traits(needs type, const rp_usage *usage) {
    if (type.shared) {
        const bool stays_on_thread = usage->several_threads && !usage->changes_thread;
        return stays_on_thread ? THREADED : PB_STRATEGY_ANY_THREAD;
    }
    if (type.entity) {
        return PB_STRATEGY_ENTITY;
    }
    return type.stable ? PB_STRATEGY_STABLE : UINT32_MAX;
}

static uint32_t barred_traits(needs type, const rp_usage *usage) {
    return (type.shared ? 0 : THREADED) | (type.entity ? 0 : PB_STRATEGY_ENTITY) |
           (type.call_site ? PB_STRATEGY_HANDLES : 0) | (usage->swings ? 0 : PB_STRATEGY_ELASTIC);
}

/* The trait of the strategies that are made for this use, and so come first; or 0. */
static uint32_t suited_trait(needs type, const rp_usage *usage, bool replaces_oldest) {
    if (usage->in_bulk && !type.entity && !usage->changes_thread) {
        return PB_STRATEGY_BULK_ONLY;
    }
    if (type.shared || type.entity) {
        return 0;
    }
    /* A ring overwrites a live object where a stack would refuse. The events cannot show which the
     * game wants, so it takes a declaration. */
    if (usage->oldest_first && replaces_oldest) {
        return PB_STRATEGY_OLDEST_FIRST;
    }
    return usage->swings && !type.call_site ? PB_STRATEGY_ELASTIC : 0;
}

static pb_standing standing_of(uint32_t traits, uint32_t suited) {
    if (!(traits & (PB_STRATEGY_STABLE | PB_STRATEGY_ENTITY))) {
        return PB_DENSE;
    }
    const bool eligible = (traits & PB_STRATEGY_ADVISED) && suited != PB_STRATEGY_OLDEST_FIRST;
    return eligible ? PB_ELIGIBLE : PB_ASIDE;
}

rp_at_cap pb_at_cap(const sc_type *type) {
    if (type->cap != 0 && (type->traits & SC_TRAIT_SKIPS_AT_CAP) != 0) {
        return RP_AT_CAP_SKIP;
    }
    if (type->cap != 0 && (type->traits & SC_TRAIT_REPLACES_OLDEST) != 0) {
        return RP_AT_CAP_REPLACE_OLDEST;
    }
    return RP_AT_CAP_UNDECLARED;
}

pb_candidates pb_candidates_for(const sc_type *type, const rp_usage *usage) {
    const needs type_needs = needs_of(type);
    const uint32_t required = required_traits(type_needs, usage);
    const uint32_t barred = barred_traits(type_needs, usage);
    const uint32_t suited =
        suited_trait(type_needs, usage, pb_at_cap(type) == RP_AT_CAP_REPLACE_OLDEST);
    pb_candidates list = {.swept = !type_needs.stable};
    for (size_t i = 0; pb_strategy_at(i) != NULL; i++) {
        if (pb_strategy_at(i)->traits & suited) {
            list.items[list.count++] = (pb_candidate){pb_strategy_at(i), PB_ELIGIBLE};
        }
    }
    for (size_t i = 0; pb_strategy_at(i) != NULL && list.count < RP_TYPE_TIMINGS; i++) {
        const uint32_t traits = pb_strategy_at(i)->traits;
        const bool is_tried = (traits & (PB_STRATEGY_ADVISED | PB_STRATEGY_COMPARED)) != 0;
        if (is_tried && (traits & required) && !(traits & (barred | suited))) {
            list.items[list.count++] =
                (pb_candidate){pb_strategy_at(i), standing_of(traits, suited)};
        }
    }
    return list;
}

static bool can_replay(const pb_strategy *strategy, const sc_trace *trace) {
    return trace->outline.frame_count == 0 || !(strategy->traits & PB_STRATEGY_ORDERED) ||
           pb_measure_obstacle(trace, strategy->name) == NULL;
}

void pb_drop_unfit(pb_candidates *list, const sc_trace *trace) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (can_replay(list->items[i].strategy, trace)) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

size_t pb_candidate_with(const pb_candidates *list, uint32_t trait) {
    size_t place = 0;
    while (place < list->count && !(list->items[place].strategy->traits & trait)) {
        place++;
    }
    return place;
}
