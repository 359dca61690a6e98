#include "tune/candidates.h"

static void add(pb_candidates *list, const char *strategy, pb_standing standing) {
    list->items[list->count++] = (pb_candidate){strategy, standing};
}

pb_candidates pb_candidates_for(const sc_type *type, const rp_usage *usage) {
    /* A call site's pointers are in the game's hands, and nothing says that it sweeps them. */
    const bool call_site = type->origin == SC_ORIGIN_CALL_SITE;
    const bool stable = call_site || (type->traits & SC_TRAIT_STABLE) != 0;
    pb_candidates list = {0};

    if ((type->traits & SC_TRAIT_CROSSES_THREADS) != 0) {
        add(&list, "concurrent", PB_ELIGIBLE);
        if (usage->several_threads && !usage->changes_thread) {
            add(&list, "thread_local", PB_ASIDE);
        }
    } else if ((type->traits & SC_TRAIT_ENTITY) != 0 && !stable) {
        list.swept = true;
        add(&list, "ecs_tag", PB_ELIGIBLE);
        add(&list, "ecs_bit", PB_ELIGIBLE);
        add(&list, "ecs_plain", PB_ASIDE);
    } else {
        list.single_pool = true;
        list.swept = !stable;
        add(&list, "stack", PB_ELIGIBLE);
        if (!call_site) {
            add(&list, "handle", PB_ELIGIBLE);
        }
        if (usage->swings) {
            add(&list, "adaptive", PB_ASIDE);
        }
        if (!stable) {
            add(&list, "array", PB_DENSE);
            add(&list, "columns", PB_DENSE);
        }
    }
    return list;
}
