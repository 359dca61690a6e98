/* Which steady sites are new or busier than in a baseline. docs/checking.md has the rules. */
#ifndef BENCH_CHECK_BASELINE_H
#define BENCH_CHECK_BASELINE_H

#include "check/counts.h"

#include <reports/check.h>

/* Adds the findings in no order. `tolerance` is a share; with 0, nothing is put down to chance. */
void pb_check_baseline(const pb_counts *now, const pb_counts *before, double tolerance,
                       rp_check_rule *rule);

#endif
