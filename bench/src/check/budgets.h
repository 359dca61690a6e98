/* The rules that hold a run to a number. A limit is NAN where none was given, and the rule then has
 * only its value. The caller frees the findings, which are in no order and borrow the model's
 * labels. */
#ifndef BENCH_CHECK_BUDGETS_H
#define BENCH_CHECK_BUDGETS_H

#include "analysis/model.h"

#include <reports/check.h>

rp_check_rule pb_check_mean_frame(const pb_model *model, double most_allocations);
rp_check_rule pb_check_busiest_frame(const pb_model *model, double most_allocations);
rp_check_rule pb_check_growth(const pb_model *model, double most_bytes);

#endif
