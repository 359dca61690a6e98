/* Is it busier? Compares one site's allocations in two runs. docs/checking.md states the rule. */
#ifndef BENCH_ANALYSIS_BUSIER_H
#define BENCH_ANALYSIS_BUSIER_H

#include "analysis/pace.h"

#include <reports/check.h>

typedef struct pb_change {
    rp_rise kind;
    rp_measure measure;
    double now, before; /* in that measure */
    double added;       /* the allocations of the new run beyond those that the baseline suggests */
    double factor;      /* by which the new run's speed alone multiplies the baseline's mean rate */
} pb_change;

/* `tolerance` is a share. With 0, nothing is put down to chance. */
pb_change pb_compare_paces(const pb_pace *now, const pb_pace *before, double tolerance);

/* For paces whose difference in speed has been allowed for. */
rp_rise pb_compare_by_frame(const pb_pace *now, const pb_pace *before, double tolerance);

static inline bool pb_is_busier(const pb_pace *now, const pb_pace *before, double tolerance) {
    return pb_compare_paces(now, before, tolerance).kind == RP_BUSIER;
}

#endif
