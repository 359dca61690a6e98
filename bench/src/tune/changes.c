#include "tune/changes.h"

#include "analysis/order.h"
#include "tune/findings.h"
#include "tune/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LEAST_UNTIMED_CALLS = 100,
    /* An arena reuses nothing within a frame. It may take this many times a pool's memory. */
    ARENA_FACTOR = 4,
    HARMLESS_ARENA_BYTES = 1 << 20
};

static const double least_time_share = 0.0025; /* of processor time, for one change */
static const double least_call_share = 0.02;   /* of the game's calls, or of a size's site's */
static const double least_ended_share = 0.25;  /* of a site's calls, by a reserve */
static const double hitch_share = 0.05;        /* of the frame budget */

/* A change that may be advised, and the types that it serves. */
typedef struct candidate {
    rp_change change;
    rp_tuned_type **types;
    size_t type_count;
    uint64_t play_calls;
} candidate;

static bool is_open(const rp_tuned_type *type) {
    const rp_reason reason = type->decision.reason;
    if (reason == RP_REASON_IN_GAME_HEAP) {
        return type->growing_buffer || pb_is_recycled(&type->usage);
    }
    return type->call_site && (reason == RP_REASON_MINOR_SITE || reason == RP_REASON_STATED_COST);
}

static bool is_stated(const rp_tuned_type *type) {
    return type->decision.reason == RP_REASON_STATED_COST;
}

/* A site's types with a stated cost are a change of their own. */
static int by_site(const void *left, const void *right) {
    const rp_tuned_type *a = *(rp_tuned_type *const *)left;
    const rp_tuned_type *b = *(rp_tuned_type *const *)right;
    return pb_then(strcmp(rp_place_of_type(a), rp_place_of_type(b)),
                   pb_rising(is_stated(a), is_stated(b)));
}

static double cost_us(const rp_tuned_type *type) {
    return is_stated(type) ? type->decision.saved_us.value
                           : type->usage.game_us + type->usage.fault_us;
}

static double worker_cost_us(const rp_tuned_type *type) {
    return type->usage.worker_us + type->usage.worker_share * type->usage.fault_us;
}

/* A pool suits the site's usual blocks, and leaves the odd ones to malloc. */
static void drop_rare_sizes(const rp_tuned_scenario *scenario, candidate *site) {
    double calls = 0;
    for (size_t i = 0; i < site->type_count; i++) {
        calls += site->types[i]->usage.spawns_per_frame;
    }
    size_t kept = 0;
    for (size_t i = 0; i < site->type_count; i++) {
        rp_tuned_type *type = site->types[i];
        const rp_game_time time = pb_game_time(scenario, cost_us(type), worker_cost_us(type));
        if (type->usage.spawns_per_frame >= least_call_share * calls || is_stated(type) ||
            time.share >= RP_NEGLIGIBLE_SHARE) {
            site->types[kept++] = type;
        }
    }
    site->type_count = kept;
}

static uint64_t arena_bytes(const rp_tuned_type *type) {
    return (uint64_t)type->usage.largest_burst * type->size;
}

static rp_remedy remedy_for_recycled(const rp_tuned_scenario *scenario, const candidate *site) {
    bool one_at_a_time = true;
    bool suits_arena = !scenario->sliced;
    uint64_t in_arena = 0;
    uint64_t in_pools = 0;
    for (size_t i = 0; i < site->type_count; i++) {
        const rp_tuned_type *type = site->types[i];
        one_at_a_time &= type->usage.peak_live == 1 && !type->usage.changes_thread;
        suits_arena &= pb_ends_in_its_frame(&type->usage) && !type->usage.several_threads;
        in_arena += arena_bytes(type);
        in_pools += type->plan.bytes;
    }
    if (one_at_a_time) {
        return RP_REMEDY_HOIST;
    }
    if (suits_arena && in_arena <= MAX(ARENA_FACTOR * in_pools, HARMLESS_ARENA_BYTES)) {
        return RP_REMEDY_ARENA;
    }
    return site->type_count >= RP_LEAST_MIXED_SIZES ? RP_REMEDY_SIZE_CLASSES : RP_REMEDY_NONE;
}

/* Gives false if no size is worth reserving. A trace does not say how its buffers grew. */
static bool plan_reserve(candidate *site) {
    const rp_reserve *reserve = &site->types[0]->reserve;
    for (size_t i = 1; i < site->type_count; i++) {
        if (site->types[i]->reserve.calls > reserve->calls) {
            reserve = &site->types[i]->reserve;
        }
    }
    site->change.remedy = RP_REMEDY_RESERVE;
    site->change.block_bytes = reserve->bytes;
    site->change.memory_bytes = reserve->extra_bytes;
    return (double)reserve->ended_calls >= least_ended_share * (double)reserve->calls;
}

/* Of the type's calls. */
static double ended_share(const rp_change *change, const rp_tuned_type *type) {
    const rp_reserve *reserve = &type->reserve;
    if (change->remedy != RP_REMEDY_RESERVE || reserve->type_calls == 0) {
        return 1;
    }
    return (double)reserve->type_ended_calls / (double)reserve->type_calls;
}

/* A frame's own timing would take a preemption for a hitch, so this goes by counts. */
static double burst_us(const rp_tuned_type *type) {
    const rp_usage *usage = &type->usage;
    const double frame_us = cost_us(type) - worker_cost_us(type);
    return usage->in_waves ? frame_us / usage->spawns_per_frame * usage->largest_burst : 0;
}

static void add_up(const rp_tuned_scenario *scenario, candidate *site) {
    rp_change *change = &site->change;
    double us = 0;
    double worker_us = 0;
    double worst_us = 0;
    for (size_t i = 0; i < site->type_count; i++) {
        const rp_tuned_type *type = site->types[i];
        const double ended = ended_share(change, type);
        us += ended * cost_us(type);
        worker_us += ended * worker_cost_us(type);
        worst_us = fmax(worst_us, ended * burst_us(type));
        site->play_calls += type->usage.play_spawns;
        change->calls_per_frame += ended * type->usage.spawns_per_frame;
        change->is_shared |= type->usage.several_threads;
        if (change->remedy != RP_REMEDY_RESERVE) {
            change->block_bytes = MAX(change->block_bytes, type->size);
        }
    }
    change->size_count = site->type_count;
    change->is_stated = is_stated(site->types[0]);
    change->saving = pb_game_time(scenario, us, change->is_stated ? 0 : worker_us);
    if (isnan(change->saving.share) && !change->is_stated) {
        change->saving.us = NAN;
        return;
    }
    const bool is_hitch = worst_us >= hitch_share * scenario->budget_seconds * 1e6;
    if (is_hitch && worst_us > 2 * us && !scenario->sliced) {
        change->burst_us = worst_us;
    }
}

static void mark_uneven(const candidate *site) {
    for (size_t i = 0; i < site->type_count; i++) {
        if (site->types[i]->decision.reason == RP_REASON_MINOR_SITE) {
            site->types[i]->decision.reason = RP_REASON_UNEVEN_GROWTH;
        }
    }
}

/* Gives false if no change suits the site. */
static bool plan_change(const rp_tuned_scenario *scenario, candidate *site) {
    if (site->types[0]->growing_buffer && !is_stated(site->types[0])) {
        if (!plan_reserve(site)) {
            mark_uneven(site);
            return false;
        }
    } else {
        drop_rare_sizes(scenario, site);
        site->change.remedy = remedy_for_recycled(scenario, site);
    }
    if (site->type_count == 0) {
        return false;
    }
    add_up(scenario, site);
    return true;
}

static size_t list_candidates(const rp_tuned_scenario *scenario, rp_tuned_type **open,
                              candidate *candidates) {
    size_t open_count = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        if (is_open(&scenario->types[t])) {
            open[open_count++] = &scenario->types[t];
        }
    }
    qsort((void *)open, open_count, sizeof(rp_tuned_type *), by_site);
    size_t count = 0;
    for (size_t first = 0, end = 0; first < open_count; first = end) {
        while (end < open_count && by_site(&open[first], &open[end]) == 0) {
            end++;
        }
        candidates[count] = (candidate){.types = open + first, .type_count = end - first};
        count += plan_change(scenario, &candidates[count]);
    }
    return count;
}

static int best_first(const void *left, const void *right) {
    const rp_change *a = &((const candidate *)left)->change;
    const rp_change *b = &((const candidate *)right)->change;
    int order = pb_most_first(fmax(a->saving.us, -1), fmax(b->saving.us, -1));
    order = pb_then(order, pb_most_first(a->calls_per_frame, b->calls_per_frame));
    return pb_then(order,
                   by_site(((const candidate *)left)->types, ((const candidate *)right)->types));
}

static bool is_costly(const candidate *site) {
    return site->change.saving.share >= least_time_share && site->play_calls >= RP_LEAST_SITE_CALLS;
}

static bool is_advised(const rp_game_advice *advice, const candidate *site, bool enough_together) {
    const rp_change *change = &site->change;
    if (change->is_stated || change->burst_us > 0) {
        return true;
    }
    if (isnan(change->saving.us)) {
        const double own_calls = advice->calls_per_frame * (1 - advice->system_share);
        return change->calls_per_frame >= least_call_share * own_calls &&
               site->play_calls >= LEAST_UNTIMED_CALLS;
    }
    return enough_together && is_costly(site);
}

static rp_reason reason_for(const rp_change *change, rp_reason so_far) {
    if (so_far != RP_REASON_MINOR_SITE) {
        return so_far;
    }
    if (change->remedy == RP_REMEDY_RESERVE) {
        return RP_REASON_GROWING_BUFFER;
    }
    return isnan(change->saving.us) ? RP_REASON_BUSY_SITE : RP_REASON_COSTLY_SITE;
}

static void advise(rp_game_advice *advice, const candidate *site) {
    rp_change *change = &SC_APPEND(advice->changes, advice->change_count);
    *change = site->change;
    change->site = sc_copy_text(rp_place_of_type(site->types[0]));
    for (size_t i = 0; i < site->type_count; i++) {
        rp_decision *decision = &site->types[i]->decision;
        decision->reason = reason_for(change, decision->reason);
        decision->verdict = pb_verdict_for(decision->reason);
        decision->remedy = change->remedy;
        decision->change = advice->change_count;
        decision->at_most_us = isnan(change->saving.us)
                                   ? NAN
                                   : ended_share(change, site->types[i]) * cost_us(site->types[i]);
    }
}

void pb_choose_changes(rp_tuned_scenario *scenario) {
    rp_tuned_type **open = sc_alloc(scenario->type_count, sizeof(rp_tuned_type *));
    candidate *candidates = sc_alloc(scenario->type_count, sizeof *candidates);
    const size_t count = list_candidates(scenario, open, candidates);
    qsort(candidates, count, sizeof *candidates, best_first);
    double together = 0;
    for (size_t i = 0; i < count; i++) {
        together += is_costly(&candidates[i]) ? candidates[i].change.saving.share : 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (is_advised(&scenario->advice, &candidates[i], together >= RP_NEGLIGIBLE_SHARE)) {
            advise(&scenario->advice, &candidates[i]);
        }
    }
    free(candidates);
    free((void *)open);
}

void pb_price_changes(rp_tuned_scenario *scenario) {
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        if (type->decision.change == 0) {
            continue;
        }
        rp_change *change = &scenario->advice.changes[type->decision.change - 1];
        if (change->remedy == RP_REMEDY_HOIST) {
            change->memory_bytes += type->size;
        } else if (change->remedy == RP_REMEDY_ARENA) {
            change->memory_bytes += arena_bytes(type);
        } else if (change->remedy != RP_REMEDY_RESERVE) {
            change->memory_bytes += type->plan.bytes;
            change->block_count += type->plan.initial;
        }
    }
}
