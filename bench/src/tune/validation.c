#include "tune/validation.h"

#include "sizing/demand.h"
#include "sizing/plan.h"
#include "sizing/site_names.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

static int has_name(const void *name, const void *type) {
    return strcmp(name, ((const rp_tuned_type *)type)->name);
}

static rp_tuned_type *find_type(const rp_tuned_scenario *scenario, const char *name) {
    return bsearch(name, scenario->types, scenario->type_count, sizeof *scenario->types, has_name);
}

size_t pb_shared_types(const rp_tuned_scenario *scenario, const sc_outline *outline) {
    size_t shared = 0;
    for (uint32_t t = 0; t < outline->type_count; t++) {
        shared += find_type(scenario, outline->types[t].name) != NULL;
    }
    return shared;
}

static void keep_if_worst(rp_tuned_type *type, const char *label, const sc_outline *outline,
                          uint32_t peak_live, pb_demand demand) {
    rp_validation *worst = &type->validation;
    if (worst->run != NULL && demand.objects <= worst->demand) {
        return;
    }
    const rp_pool_plan *plan = &type->plan;
    const bool capped = plan->max_live != 0 && demand.objects > plan->max_live;
    free(worst->run);
    *worst = (rp_validation){.run = sc_copy_text(label),
                             .peak_live = peak_live,
                             .demand = demand.objects,
                             .misses = pb_misses(plan->initial, plan->growth_step,
                                                 capped ? plan->max_live : demand.objects),
                             .first_miss_frame = outline->first_frame + demand.first_frame_over,
                             .over_cap = capped && peak_live > plan->max_live};
}

static pb_demand *demands_against_plans(const rp_tuned_scenario *scenario,
                                        const pb_workload *workload) {
    const sc_outline *outline = workload->outline;
    uint32_t *limits = sc_alloc((size_t)outline->type_count + 1, sizeof *limits);
    for (uint32_t t = 0; t < outline->type_count; t++) {
        const rp_tuned_type *type = find_type(scenario, outline->types[t].name);
        limits[t] = type != NULL ? type->plan.initial : 0;
    }
    pb_demand *demands = pb_find_demands(workload, limits);
    free(limits);
    return demands;
}

static void adopt_tuned_names(const rp_tuned_scenario *scenario, sc_outline *outline) {
    pb_known_type *known = sc_alloc(scenario->type_count + 1, sizeof *known);
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        known[t] = (pb_known_type){type->name, type->site, type->size};
    }
    pb_adopt_site_names(outline, known, scenario->type_count);
    free(known);
}

static bool shows_peaks(const rp_tuned_scenario *scenario, const char *label,
                        const sc_outline *outline) {
    for (uint32_t t = 0; t < outline->type_count; t++) {
        const rp_tuned_type *type = find_type(scenario, outline->types[t].name);
        if (outline->types[t].lacks_lifetimes && type != NULL && type->has_managed_pool) {
            return pb_error(
                "--validate %s: it does not show how many of %s are alive; record with --lifetimes",
                label, type->name);
        }
    }
    return true;
}

/* `type` is NULL for one that no tuned run has. */
static bool gets_no_pool(const sc_type *seen, const rp_tuned_type *type) {
    if (seen->is_managed) {
        return type != NULL && !type->has_managed_pool;
    }
    return seen->is_system;
}

bool pb_validate(rp_tuned_scenario *scenario, const char *label, const pb_workload *workload) {
    sc_outline *outline = workload->outline;
    adopt_tuned_names(scenario, outline);
    if (!shows_peaks(scenario, label, outline)) {
        return false;
    }
    pb_demand *demands = demands_against_plans(scenario, workload);
    if (demands == NULL) {
        return false;
    }
    const sc_type *busiest_stranger = NULL;
    size_t strangers = 0;
    for (uint32_t t = 0; t < outline->type_count; t++) {
        const sc_type *seen = &outline->types[t];
        rp_tuned_type *type = find_type(scenario, seen->name);
        if (gets_no_pool(seen, type)) {
            continue;
        }
        if (type != NULL) {
            keep_if_worst(type, label, outline, seen->peak_live, demands[t]);
        } else if (seen->spawns > 0) {
            if (busiest_stranger == NULL || seen->spawns > busiest_stranger->spawns) {
                busiest_stranger = seen;
            }
            strangers++;
        }
    }
    free(demands);
    SC_APPEND(scenario->validations, scenario->validation_count) = (rp_validation_run){
        sc_copy_text(label), strangers, strangers > 0 ? sc_copy_text(busiest_stranger->name) : NULL,
        strangers > 0 ? busiest_stranger->peak_live : 0};
    return true;
}
