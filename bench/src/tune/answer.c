#include "tune/answer.h"

#include "tune/findings.h"

#include <reports/judge.h>

#include <math.h>

static void add_up_pools(rp_tuned_scenario *scenario) {
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        if (type->decision.verdict != RP_VERDICT_POOL || type->kept || type->call_site) {
            continue;
        }
        const double over_best_us = type->timing.saved_over_best_us.value;
        scenario->saved_us += type->decision.saved_us.value;
        scenario->saved_over_best_us +=
            isnan(over_best_us) ? type->decision.saved_us.value : over_best_us;
    }
    scenario->is_negligible =
        rp_is_negligible_time(scenario->saved_over_best_us * 1e3, scenario->budget_seconds);
}

static rp_game_answer answer_for(const rp_tuned_scenario *scenario) {
    const rp_game_advice *advice = &scenario->advice;
    if (isnan(advice->allocator.share)) {
        return RP_GAME_NOT_TIMED;
    }
    const bool has_changes = advice->change_count > 0;
    if (advice->try_setting || advice->try_malloc ||
        (has_changes && !isnan(advice->changes[0].saving.us))) {
        return RP_GAME_WORTH_CHANGING;
    }
    return has_changes || advice->has_unseen_heap ? RP_GAME_PARTLY_TIMED : RP_GAME_NEEDS_NO_CHANGE;
}

static void advise_game(rp_tuned_scenario *scenario) {
    rp_game_advice *advice = &scenario->advice;
    advice->fault_share = pb_game_time(scenario, scenario->fault_us, 0).share;
    advice->try_setting = advice->fault_share >= RP_NEGLIGIBLE_SHARE;
    advice->try_malloc = advice->allocator.share >= RP_NEGLIGIBLE_SHARE;
    advice->answer = answer_for(scenario);
}

void pb_decide_answer(rp_tuned_scenario *scenario) {
    add_up_pools(scenario);
    if (scenario->recorded) {
        advise_game(scenario);
    }
}
