#include "summary/verdict.h"

#include "summary/figures.h"

#include <math.h>
#include <string.h>

bool rp_may_win(const rp_scenario *scenario, const rp_run_entrant *entrant) {
    if (entrant->role == RP_ROLE_CONTROL || entrant->role == RP_ROLE_FLOOR) {
        return false;
    }
    const bool moves_all = entrant->role != RP_ROLE_BASELINE && entrant->pooled &&
                           !entrant->stable && !entrant->with_stack;
    for (size_t i = 0; moves_all && i < scenario->type_count; i++) {
        if (scenario->types[i].stable && scenario->types[i].spawns > 0) {
            return false;
        }
    }
    return true;
}

/* Every byte of every object is written, so far fewer resident ones mean that the objects lie in
 * memory which was resident before the count began. */
double rp_peak_memory(const rp_run_entrant *entrant) {
    const rp_memory *memory = &entrant->memory;
    return memory->peak_rss_bytes < memory->peak_live_bytes / 2 ? NAN : memory->peak_rss_bytes;
}

double rp_amount_of(const rp_summary *summary, const rp_figures *entrant, rp_measure measure) {
    const double calls =
        (double)summary->scenario->play_gets + (double)summary->scenario->play_returns;
    switch (measure) {
    case RP_MEASURE_CALLS:
        return entrant->op_ns.value * calls / (double)summary->play_frames;
    case RP_MEASURE_FRAME:
        return entrant->frame_ns;
    case RP_MEASURE_WORST_FRAME:
        return entrant->frame_max_ns;
    default:
        return rp_peak_memory(entrant->entrant);
    }
}

static rp_times rounds_of(const rp_summary *summary, const rp_figures *figures,
                          rp_measure measure) {
    switch (measure) {
    case RP_MEASURE_CALLS:
        return RP_ROUNDS(summary->scenario, figures->entrant, events_ns);
    case RP_MEASURE_WORST_FRAME:
        return RP_ROUNDS(summary->scenario, figures->entrant, worst_ns);
    default:
        return RP_ROUNDS(summary->scenario, figures->entrant, play_ns);
    }
}

static double noise_of(const rp_summary *summary, rp_measure measure) {
    if (summary->control == NULL) {
        return 0;
    }
    return rp_control_stray(rounds_of(summary, summary->control, measure),
                            rounds_of(summary, summary->baseline, measure));
}

static bool matters(const rp_summary *summary, double ns) {
    return !isnan(ns) && !rp_is_negligible_time(ns, summary->scenario->frame_seconds);
}

static rp_effect weigh_time(const rp_summary *summary, const rp_figures *pool,
                            const rp_figures *rival, rp_measure measure) {
    const double rival_ns = rp_amount_of(summary, rival, measure);
    const double saved_ns = rival_ns - rp_amount_of(summary, pool, measure);
    if (isnan(saved_ns)) {
        return RP_EFFECT_UNMEASURED;
    }
    const rp_interval speedup =
        rp_speedup(rounds_of(summary, pool, measure), rounds_of(summary, rival, measure));
    const rp_outcome outcome = rp_judge(speedup, noise_of(summary, measure));
    if (outcome == RP_OUTCOME_FASTER) {
        return matters(summary, saved_ns) ? RP_EFFECT_GAIN : RP_EFFECT_NEGLIGIBLE;
    }
    if (outcome == RP_OUTCOME_SLOWER) {
        return matters(summary, -saved_ns) ? RP_EFFECT_LOSS : RP_EFFECT_NEGLIGIBLE;
    }
    const double most_saved_ns = fmax(saved_ns, rival_ns - rival_ns / speedup.high);
    const double most_lost_ns = fmax(-saved_ns, rival_ns / speedup.low - rival_ns);
    if (saved_ns > 0 && matters(summary, most_saved_ns)) {
        return RP_EFFECT_MAY_GAIN;
    }
    return matters(summary, most_lost_ns) ? RP_EFFECT_MAY_LOSE : RP_EFFECT_NEGLIGIBLE;
}

static rp_effect weigh_memory(const rp_summary *summary, const rp_figures *pool,
                              const rp_figures *rival) {
    const double rival_bytes = rp_peak_memory(rival->entrant);
    const double saved_bytes = rival_bytes - rp_peak_memory(pool->entrant);
    if (isnan(saved_bytes)) {
        return RP_EFFECT_UNMEASURED;
    }
    const double least_bytes = fmax(RP_NEGLIGIBLE_BYTES, RP_NEGLIGIBLE_MEMORY_SHARE * rival_bytes);
    if (fabs(saved_bytes) <= fmax(least_bytes, summary->rss_noise_bytes)) {
        return RP_EFFECT_NEGLIGIBLE;
    }
    return saved_bytes > 0 ? RP_EFFECT_GAIN : RP_EFFECT_LOSS;
}

static rp_effect effect_against(const rp_summary *summary, const rp_figures *pool,
                                const rp_figures *rival, rp_measure measure) {
    return measure == RP_MEASURE_MEMORY ? weigh_memory(summary, pool, rival)
                                        : weigh_time(summary, pool, rival, measure);
}

static const rp_figures *leading_malloc(const rp_summary *summary, rp_measure measure) {
    const rp_figures *leader = summary->best_malloc;
    for (size_t i = 0; i < summary->ranked_count; i++) {
        const rp_figures *other = &summary->entrants[i];
        if (!other->entrant->pooled && !rp_is_own_malloc(other->entrant->provider) &&
            rp_amount_of(summary, other, measure) < rp_amount_of(summary, leader, measure)) {
            leader = other;
        }
    }
    return leader;
}

static bool is_promising(rp_effect effect) {
    return effect == RP_EFFECT_GAIN || effect == RP_EFFECT_MAY_GAIN;
}

/* What another malloc would bring as well is no gain of pooling. */
static rp_weighing weigh(const rp_summary *summary, const rp_figures *pool, rp_measure measure) {
    const rp_effect effect = effect_against(summary, pool, summary->best_malloc, measure);
    if (!is_promising(effect)) {
        return (rp_weighing){effect, summary->best_malloc};
    }
    const rp_figures *leader = leading_malloc(summary, measure);
    const rp_effect over_leader = effect_against(summary, pool, leader, measure);
    return (rp_weighing){is_promising(over_leader) ? over_leader : RP_EFFECT_MATCHED, leader};
}

/* Calls are timed on pools that have grown. A game whose pools grow all through play never has
 * those, so only a gain that its frames show too is real. */
static void confirm_calls(rp_figures *pool) {
    const rp_effect frame = pool->weighings[RP_MEASURE_FRAME].effect;
    rp_effect *calls = &pool->weighings[RP_MEASURE_CALLS].effect;
    if (is_promising(*calls) && frame != RP_EFFECT_GAIN) {
        *calls = frame == RP_EFFECT_MAY_GAIN ? RP_EFFECT_MAY_GAIN : RP_EFFECT_UNDONE;
    }
}

/* Whether a time that may be a loss would matter at the size that was measured. */
static bool seems_to_lose(const rp_summary *summary, const rp_figures *pool) {
    for (rp_measure measure = 0; measure < RP_MEASURE_COUNT; measure++) {
        const rp_weighing weighing = pool->weighings[measure];
        const double lost_ns =
            rp_amount_of(summary, pool, measure) - rp_amount_of(summary, weighing.rival, measure);
        if (weighing.effect == RP_EFFECT_MAY_LOSE && matters(summary, lost_ns)) {
            return true;
        }
    }
    return false;
}

static bool has_effect(const rp_figures *pool, rp_effect effect) {
    for (rp_measure measure = 0; measure < RP_MEASURE_COUNT; measure++) {
        if (pool->weighings[measure].effect == effect) {
            return true;
        }
    }
    return false;
}

static rp_finding finding_of(const rp_summary *summary, const rp_figures *pool) {
    const bool loses = has_effect(pool, RP_EFFECT_LOSS);
    if (pool->over_best_malloc.outcome == RP_OUTCOME_UNKNOWN) {
        return RP_FINDING_CANNOT_TELL;
    }
    if (has_effect(pool, RP_EFFECT_GAIN)) {
        return loses || seems_to_lose(summary, pool) ? RP_FINDING_TRADE_OFF : RP_FINDING_POOL_WINS;
    }
    if (has_effect(pool, RP_EFFECT_MAY_GAIN)) {
        return RP_FINDING_CANNOT_TELL;
    }
    return loses ? RP_FINDING_MALLOC_WINS : RP_FINDING_TIE;
}

/* The entrants come fastest first, so the earlier of two equals stays. */
static const rp_figures *better_of(const rp_figures *earlier, const rp_figures *later) {
    static const int merits[] = {[RP_FINDING_POOL_WINS] = 4,
                                 [RP_FINDING_TRADE_OFF] = 3,
                                 [RP_FINDING_CANNOT_TELL] = 2,
                                 [RP_FINDING_TIE] = 1,
                                 [RP_FINDING_MALLOC_WINS] = 0};
    return earlier == NULL || merits[later->finding] > merits[earlier->finding] ? later : earlier;
}

bool rp_is_tuned(const rp_figures *warming) {
    return strcmp(warming->entrant->warming, "tuned") == 0;
}

/* A pool that grows in play may lose its worst frame to that growth alone. */
static const rp_figures *find_tuned_gain(rp_summary *summary) {
    const rp_figures *best = NULL;
    for (size_t i = 0; i < summary->scenario->warming_count; i++) {
        rp_figures *pool = &summary->warmings[i];
        if (!rp_is_tuned(pool) || !rp_may_win(summary->scenario, pool->entrant)) {
            continue;
        }
        rp_weighing *worst_frame = &pool->weighings[RP_MEASURE_WORST_FRAME];
        *worst_frame = weigh(summary, pool, RP_MEASURE_WORST_FRAME);
        pool->weighings[RP_MEASURE_FRAME] = weigh(summary, pool, RP_MEASURE_FRAME);
        pool->weighings[RP_MEASURE_MEMORY] = weigh(summary, pool, RP_MEASURE_MEMORY);
        const bool is_shortest = best == NULL || pool->frame_max_ns < best->frame_max_ns;
        if (worst_frame->effect == RP_EFFECT_GAIN && is_shortest) {
            best = pool;
        }
    }
    return best;
}

void rp_reach_verdict(rp_summary *summary) {
    for (size_t i = 0; i < summary->ranked_count; i++) {
        rp_figures *pool = &summary->entrants[i];
        if (!pool->entrant->pooled || pool == summary->baseline ||
            !rp_may_win(summary->scenario, pool->entrant)) {
            continue;
        }
        for (rp_measure measure = 0; measure < RP_MEASURE_COUNT; measure++) {
            pool->weighings[measure] = weigh(summary, pool, measure);
        }
        confirm_calls(pool);
        pool->finding = finding_of(summary, pool);
        summary->best_pool = better_of(summary->best_pool, pool);
        if (pool->entrant->stable) {
            summary->best_stable_pool = better_of(summary->best_stable_pool, pool);
        }
    }
    if (summary->best_pool != NULL && !has_effect(summary->best_pool, RP_EFFECT_GAIN)) {
        summary->best_tuned_pool = find_tuned_gain(summary);
    }
}

const char *rp_finding_name(rp_finding finding) {
    static const char *const names[] = {[RP_FINDING_NONE] = "",
                                        [RP_FINDING_POOL_WINS] = "pooling wins",
                                        [RP_FINDING_TRADE_OFF] = "trade-off",
                                        [RP_FINDING_CANNOT_TELL] = "cannot tell",
                                        [RP_FINDING_TIE] = "tie",
                                        [RP_FINDING_MALLOC_WINS] = "malloc wins"};
    return names[finding];
}
