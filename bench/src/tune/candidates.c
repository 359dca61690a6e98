#include "tune/candidates.h"

#include "measure/measure.h"

pb_candidates pb_candidates_for(const sc_type *type, const rp_usage *usage) {
    /* A call site's pointers are in the game's hands, and nothing says that it sweeps them. */
    const bool call_site = type->origin == SC_ORIGIN_CALL_SITE;
    const bool shared = (type->traits & SC_TRAIT_CROSSES_THREADS) != 0;
    const bool stable = call_site || shared || (type->traits & SC_TRAIT_STABLE) != 0;
    const bool entity = !stable && (type->traits & SC_TRAIT_ENTITY) != 0;
    const uint32_t threads = PB_STRATEGY_ANY_THREAD | PB_STRATEGY_OWN_THREAD;
    const uint32_t needed =
        shared ? usage->several_threads && !usage->changes_thread ? threads : PB_STRATEGY_ANY_THREAD
        : entity ? PB_STRATEGY_ENTITY
        : stable ? PB_STRATEGY_STABLE
                 : UINT32_MAX;
    const uint32_t barred = (shared ? 0 : threads) | (entity ? 0 : PB_STRATEGY_ENTITY) |
                            (call_site ? PB_STRATEGY_HANDLES : 0) |
                            (usage->swings ? 0 : PB_STRATEGY_ELASTIC);
    /* A ring replaces its oldest where a stack would refuse, and cannot be outgrown within a cap.
     */
    const uint32_t suited = usage->in_bulk && !entity && !usage->changes_thread
                                ? PB_STRATEGY_BULK_ONLY
                            : shared || entity                      ? 0
                            : usage->oldest_first && type->cap != 0 ? PB_STRATEGY_OLDEST_FIRST
                            : usage->swings && !call_site           ? PB_STRATEGY_ELASTIC
                                                                    : 0;
    pb_candidates list = {.swept = !stable};
    const pb_strategy *strategy;
    for (size_t i = 0; (strategy = pb_strategy_at(i)); i++) {
        if (strategy->traits & suited) {
            list.items[list.count++] = (pb_candidate){strategy, PB_ELIGIBLE};
        }
    }
    for (size_t i = 0; (strategy = pb_strategy_at(i)) && list.count < RP_TYPE_TIMINGS; i++) {
        const uint32_t traits = strategy->traits;
        if ((traits & (PB_STRATEGY_ADVISED | PB_STRATEGY_COMPARED)) && (traits & needed) &&
            !(traits & (barred | suited))) {
            const bool dense = !(traits & (PB_STRATEGY_STABLE | PB_STRATEGY_ENTITY));
            const bool eligible =
                (traits & PB_STRATEGY_ADVISED) && suited != PB_STRATEGY_OLDEST_FIRST;
            list.items[list.count++] = (pb_candidate){strategy, dense      ? PB_DENSE
                                                                : eligible ? PB_ELIGIBLE
                                                                           : PB_ASIDE};
        }
    }
    return list;
}

void pb_drop_unfit(pb_candidates *list, const sc_trace *trace) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        list->items[kept] = list->items[i];
        kept += trace->outline.frame_count == 0 ||
                !(list->items[i].strategy->traits & PB_STRATEGY_ORDERED) ||
                pb_measure_obstacle(trace, list->items[i].strategy->name) == NULL;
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
