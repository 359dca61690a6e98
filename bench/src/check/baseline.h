/* Which sites are new or busier in play than in a baseline. docs/checking.md has the rules. */
#ifndef BENCH_CHECK_BASELINE_H
#define BENCH_CHECK_BASELINE_H

#include "check/groups.h"

/* The caller frees the findings, which are in no order and borrow the models' labels. Where none
 * fails the rule, they are the rises that are in doubt or were excused. A large burst is in doubt
 * unless a budget judges it. */
rp_check_rule pb_check_baseline(const pb_groups *groups, bool has_burst_budget);

#endif
