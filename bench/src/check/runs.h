/* Opens the runs that `check` judges, so that their sites are alike, and builds their models. */
#ifndef BENCH_CHECK_RUNS_H
#define BENCH_CHECK_RUNS_H

#include "analysis/model.h"
#include "check/check.h"

typedef struct pb_checked_run {
    pb_workload workload;
    pb_phases phases;
    pb_model model;
} pb_checked_run;

/* Both start from zero, and `before` stays so without a baseline. Gives false after reporting.
 * Close both either way. */
bool pb_open_runs(const pb_check_request *request, pb_checked_run *now, pb_checked_run *before);
void pb_close_run(pb_checked_run *run);

/* Builds the run's model by these phases. Gives false after reporting; free the model either way.
 */
bool pb_model_run(const pb_check_request *request, const pb_checked_run *run, pb_phases phases,
                  pb_model *model);

/* The same with nothing but the objects of its collected heap. */
bool pb_model_managed_objects(const pb_check_request *request, const pb_checked_run *run,
                              pb_phases phases, pb_model *model);

#endif
