#include "tune/steps.h"

#include <math.h>

/* A step that brings less of the whole saving is left out. */
static const double least_share = 0.1;
/* Fewer page faults a frame than this are the kernel's own doing. */
static const double least_faults = 8;

static void add_saving(rp_step *step, const rp_tuned_type *type, double saved_us) {
    step->frame_thread_us += saved_us * (1 - type->usage.worker_share);
    step->worker_us += saved_us * type->usage.worker_share;
}

/* What a change to the type's code saves over the system malloc; NAN if that is not known. */
static double code_saving_us(const rp_tuned_type *type) {
    const rp_decision *decision = &type->decision;
    if (decision->remedy == RP_REMEDY_RESERVE) {
        return isnan(decision->saved_us.value) ? type->usage.game_us : decision->saved_us.value;
    }
    return decision->verdict == RP_VERDICT_POOL ? decision->saved_us.value : NAN;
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
            if (saved_us > most_us[kind]) {
                most_us[kind] = saved_us;
                step->first_type = t;
            }
        }
    }
}

/* Gives all that the timed sites could save. */
static double add_other_malloc(rp_tuned_scenario *scenario) {
    double possible_us = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        const double by_malloc_us =
            type->decision.saved_us.value - type->timing.saved_over_best_us.value;
        possible_us += fmax(type->decision.saved_us.value, 0);
        if (!isnan(by_malloc_us)) {
            add_saving(&scenario->steps[RP_STEP_MALLOC], type, by_malloc_us);
        }
    }
    return possible_us;
}

/* Keeps the share of its saving that is left for it, and advises it if that is enough. */
static void settle(rp_step *step, double share_left, double least_us) {
    step->frame_thread_us *= share_left;
    step->worker_us *= share_left;
    step->advised = step->frame_thread_us + step->worker_us > least_us;
}

void pb_choose_steps(rp_tuned_scenario *scenario) {
    rp_step *steps = scenario->steps;
    const double possible_us = add_other_malloc(scenario);
    if (scenario->needless_faults >= least_faults &&
        scenario->fault_us > least_share * possible_us) {
        steps[RP_STEP_SETTING] = (rp_step){.advised = true, .frame_thread_us = scenario->fault_us};
    }
    /* The replay's savings hold those faults too, and what a setting has saved is saved once. */
    const double setting_us = steps[RP_STEP_SETTING].frame_thread_us;
    const double share_left = possible_us > 0 ? fmax(1 - setting_us / possible_us, 0) : 1;
    const double least_us = least_share * fmax(possible_us, setting_us);
    settle(&steps[RP_STEP_MALLOC], share_left, least_us);
    add_code_changes(scenario);
    settle(&steps[RP_STEP_REMOVE], share_left, least_us);
    settle(&steps[RP_STEP_POOL], share_left, least_us);
}
