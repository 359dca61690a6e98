/* Whether loading makes or keeps more than a baseline's. Drivers are left out, since what they do
 * there follows their caches on disk. docs/checking.md has the rules. */
#ifndef BENCH_CHECK_LOADING_TOTALS_H
#define BENCH_CHECK_LOADING_TOTALS_H

#include "check/groups.h"

/* It is not asked where the new run has no loading. The findings are as for pb_check_baseline. */
rp_check_rule pb_check_loading(const pb_groups *groups);

#endif
