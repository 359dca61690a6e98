#include "tune/steps.h"

#include <math.h>

/* A step that brings less of the whole saving is left out. */
static const double least_share = 0.1;
/* Fewer page faults a frame than this are the kernel's own doing. */
static const double least_faults = 8;

static void add_saving(rp_step *step, const rp_tuned_type *type, double saved_us) {
    step->own_us += saved_us * (1 - type->usage.worker_share);
    step->worker_us += saved_us * type->usage.worker_share;
}

/* What a change to the type's code saves over the system malloc; NAN if that is not known. */
static double code_saving_us(const rp_tuned_type *type) {
    const rp_decision *own = &type->decision;
    if (own->remedy == RP_REMEDY_RESERVE) {
        return isnan(own->saved_us.value) ? type->usage.game_us : own->saved_us.value;
    }
    return own->verdict == RP_VERDICT_POOL ? own->saved_us.value : NAN;
}

static void add_code_changes(rp_tuned_scenario *scenario) {
    double most_us[RP_STEP_KINDS] = {0};
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        const rp_remedy remedy = type->decision.remedy;
        const rp_step_kind kind =
            remedy == RP_REMEDY_RESERVE || remedy == RP_REMEDY_HOIST || remedy == RP_REMEDY_ARENA
                ? RP_STEP_REMOVE
                : RP_STEP_POOL;
        const double over_best_us = type->timing.saved_over_best_us.value;
        const double whole_us = code_saving_us(type);
        const double saved_us = scenario->steps[RP_STEP_MALLOC].advised && !isnan(over_best_us)
                                    ? over_best_us
                                    : whole_us;
        if (whole_us > 0 && saved_us > 0) {
            rp_step *step = &scenario->steps[kind];
            add_saving(step, type, saved_us);
            step->type_count++;
            step->first_type = saved_us > most_us[kind] ? t : step->first_type;
            most_us[kind] = fmax(most_us[kind], saved_us);
        }
    }
}

static double total_us(const rp_step *step) {
    return step->own_us + step->worker_us;
}

void pb_choose_steps(rp_tuned_scenario *scenario) {
    rp_step *steps = scenario->steps;
    double possible_us = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        const double by_malloc_us =
            type->decision.saved_us.value - type->timing.saved_over_best_us.value;
        possible_us += fmax(type->decision.saved_us.value, 0);
        add_saving(&steps[RP_STEP_MALLOC], type, isnan(by_malloc_us) ? 0 : by_malloc_us);
    }
    if (scenario->needless_faults >= least_faults &&
        scenario->fault_us > least_share * possible_us) {
        steps[RP_STEP_SETTING] = (rp_step){true, .own_us = scenario->fault_us};
    }
    /* The replay's savings hold those faults too, and what a setting has saved is saved once. */
    const double left =
        possible_us > 0 ? fmax(1 - steps[RP_STEP_SETTING].own_us / possible_us, 0) : 1;
    const double least_us = least_share * fmax(possible_us, steps[RP_STEP_SETTING].own_us);
    for (rp_step_kind kind = RP_STEP_MALLOC; kind < RP_STEP_KINDS; kind++) {
        if (kind == RP_STEP_REMOVE) {
            add_code_changes(scenario);
        }
        steps[kind].own_us *= left;
        steps[kind].worker_us *= left;
        steps[kind].advised = total_us(&steps[kind]) > least_us;
    }
}
