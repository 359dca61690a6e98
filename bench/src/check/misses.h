/* Whether the pools of a tuning file would miss in a run. */
#ifndef BENCH_CHECK_MISSES_H
#define BENCH_CHECK_MISSES_H

#include "workload/load.h"

#include <reports/check.h>
#include <reports/tuning_file.h>

/* The rule's limit is the number of pools. Its findings are in no order, and borrow the workload's
 * names; free them either way. Gives false after reporting that nothing can be judged. */
bool pb_check_misses(const rp_tuning_file *file, const pb_workload *workload, rp_check_rule *rule);

#endif
