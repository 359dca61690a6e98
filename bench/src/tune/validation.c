#include "tune/validation.h"

#include "system/memory.h"
#include "tune/lines.h"
#include "tune/sizing.h"

#include <stdlib.h>
#include <string.h>

static int has_name(const void *name, const void *type) {
    return strcmp(name, ((const rp_tuned_type *)type)->name);
}

static rp_tuned_type *find_type(const rp_tuned_scenario *scenario, const char *name) {
    return bsearch(name, scenario->types, scenario->type_count, sizeof *scenario->types, has_name);
}

size_t pb_shared_types(const rp_tuned_scenario *scenario, const sc_trace *trace) {
    size_t shared = 0;
    for (uint32_t t = 0; t < trace->type_count; t++) {
        shared += find_type(scenario, trace->types[t].name) != NULL;
    }
    return shared;
}

/* Gives true if this run is the type's worst so far, and misses. */
static bool record_peak(rp_tuned_type *type, const char *label, uint32_t peak_live) {
    rp_validation *worst = &type->validation;
    if (worst->run != NULL && peak_live <= worst->peak_live) {
        return false;
    }
    const rp_pool_plan *plan = &type->plan;
    const bool over_cap = plan->max_live != 0 && peak_live > plan->max_live;
    free(worst->run);
    *worst = (rp_validation){.run = pb_copy_text(label),
                             .peak_live = peak_live,
                             .misses = pb_misses(plan->initial, plan->growth_step,
                                                 over_cap ? plan->max_live : peak_live),
                             .over_cap = over_cap};
    return worst->misses > 0;
}

/* missing[t] is the tuned type whose first miss is sought, or NULL. */
static void find_first_misses(const sc_trace *trace, rp_tuned_type **missing) {
    uint32_t *live = pb_alloc((size_t)trace->type_count + 1, sizeof *live);
    for (uint32_t frame = 0; frame < trace->frame_count; frame++) {
        for (uint32_t i = trace->frame_start[frame]; i < trace->frame_start[frame + 1]; i++) {
            const uint32_t t = trace->events[i].type;
            live[t] = trace->events[i].despawn ? live[t] - 1 : live[t] + 1;
            if (missing[t] != NULL && live[t] > missing[t]->plan.initial) {
                missing[t]->validation.first_miss_frame = trace->first_frame + frame;
                missing[t] = NULL;
            }
        }
    }
    free(live);
}

void pb_validate(rp_tuned_scenario *scenario, const char *label, const sc_trace *trace) {
    rp_tuned_type **missing = pb_alloc((size_t)trace->type_count + 1, sizeof(rp_tuned_type *));
    const sc_type *busiest_stranger = NULL;
    size_t strangers = 0;
    for (uint32_t t = 0; t < trace->type_count; t++) {
        const sc_type *seen = &trace->types[t];
        rp_tuned_type *type = find_type(scenario, seen->name);
        if (type != NULL) {
            missing[t] = record_peak(type, label, seen->peak_live) ? type : NULL;
        } else if (seen->spawns > 0) {
            if (busiest_stranger == NULL || seen->spawns > busiest_stranger->spawns) {
                busiest_stranger = seen;
            }
            strangers++;
        }
    }
    find_first_misses(trace, missing);
    free(missing);
    pb_lines_add(&scenario->validation_runs, pb_copy_text(label));
    if (busiest_stranger != NULL) {
        pb_lines_add(&scenario->validation_gaps,
                     pb_format("%s has %zu %s that no tuned run has; the "
                               "busiest is %s, with a peak of %u.",
                               label, strangers, strangers == 1 ? "type" : "types",
                               busiest_stranger->name, (unsigned)busiest_stranger->peak_live));
    }
}
