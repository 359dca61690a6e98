#include "check/misses.h"

#include "analysis/advised.h"
#include "sizing/demand.h"
#include "sizing/plan.h"
#include "sizing/tuning_file.h"
#include "system/message.h"

#include <stdlib.h>

/* A log holds only the types that its author chose, which may be pooled whatever the advice was. */
static bool is_judged(const sc_type *type, const rp_tuning_row *row) {
    return row != NULL && (type->origin != SC_ORIGIN_CALL_SITE || pb_is_advised(row));
}

static pb_demand *demands_against(const rp_tuning_row *const *rows, const pb_workload *workload) {
    const uint32_t count = workload->outline->type_count;
    uint32_t *limits = sc_alloc(count, sizeof *limits);
    for (uint32_t t = 0; t < count; t++) {
        limits[t] = rows[t] != NULL ? rows[t]->initial : 0;
    }
    pb_demand *demands = pb_find_demands(workload, limits);
    free(limits);
    return demands;
}

static void judge_pool(const sc_outline *outline, const sc_type *type, const rp_tuning_row *row,
                       pb_demand demand, rp_check_rule *rule) {
    /* Without a step, all that is known is that the pool misses once. */
    const uint32_t step = row->growth_step != 0 ? row->growth_step : UINT32_MAX;
    const double misses = (double)pb_misses(row->initial, step, demand.objects);
    rule->limit++;
    rule->value += misses;
    if (misses > 0) {
        rule->failed = true;
        SC_APPEND(rule->findings, rule->finding_count) =
            (rp_finding){.label = type->site != NULL ? type->site : type->name,
                         .value = misses,
                         .before = row->initial,
                         .peak = demand.objects,
                         .frame = outline->first_frame + demand.first_frame_over};
    }
}

static bool judge_pools(const rp_tuning_row *const *rows, const pb_workload *workload,
                        rp_check_rule *rule) {
    const sc_outline *outline = workload->outline;
    for (uint32_t t = 0; t < outline->type_count; t++) {
        if (outline->types[t].lacks_lifetimes && is_judged(&outline->types[t], rows[t])) {
            return pb_error("%s does not show how many of %s are alive; record with --lifetimes",
                            outline->name, outline->types[t].name);
        }
    }
    pb_demand *demands = demands_against(rows, workload);
    if (demands == NULL) {
        return false;
    }
    for (uint32_t t = 0; t < outline->type_count; t++) {
        if (is_judged(&outline->types[t], rows[t])) {
            judge_pool(outline, &outline->types[t], rows[t], demands[t], rule);
        }
    }
    free(demands);
    return true;
}

bool pb_check_misses(const rp_tuning_file *file, const pb_workload *workload, rp_check_rule *rule) {
    *rule = (rp_check_rule){.asked = true};
    const rp_tuning_row **rows = pb_tuning_file_rows(file, workload->outline);
    if (rows == NULL) {
        return false;
    }
    const bool judged = judge_pools(rows, workload, rule);
    free((void *)rows);
    if (judged && rule->limit == 0) {
        return pb_error("%s advises no pool for %s, so there are no misses to judge", file->path,
                        workload->outline->name);
    }
    return judged;
}
