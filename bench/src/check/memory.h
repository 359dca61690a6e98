/* Whether the game's own code leaks, keeps or asks for more memory than in a baseline, which counts
 * of allocations do not show. docs/checking.md has the rules. */
#ifndef BENCH_CHECK_MEMORY_H
#define BENCH_CHECK_MEMORY_H

#include "check/groups.h"

/* The findings are as for pb_check_baseline. */
rp_check_rule pb_check_memory(const pb_groups *groups);

#endif
