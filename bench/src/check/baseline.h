/* Which steady sites are new or busier than in a baseline. docs/checking.md has the rules. */
#ifndef BENCH_CHECK_BASELINE_H
#define BENCH_CHECK_BASELINE_H

#include "analysis/model.h"

#include <reports/check.h>

/* `tolerance` is as for pb_is_busier. The caller frees the findings, which are in no order and
 * borrow the models' labels. */
rp_check_rule pb_check_baseline(const pb_model *now, const pb_model *before, double tolerance);

#endif
