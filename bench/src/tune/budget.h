/* Divides a fixed amount of memory among the pools' initial sizes. */
#ifndef BENCH_TUNE_BUDGET_H
#define BENCH_TUNE_BUDGET_H

#include <reports/tuning.h>

/* Lowers the plans' initial sizes until their bytes add up to at most `budget_bytes`, with the
 * fewest misses in all; what remains becomes headroom. Types already judged dont_pool get only
 * what the others leave. Plans that fit stay as they are. */
void pb_divide_budget(rp_tuned_type *types, size_t count, uint64_t budget_bytes);

#endif
