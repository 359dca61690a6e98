/* What tune makes of a collected heap: which types to pool or remove, and the pools' peaks. */
#ifndef BENCH_TUNE_MANAGED_H
#define BENCH_TUNE_MANAGED_H

#include "analysis/garbage.h"

#include <reports/tuning.h>

/* Start from zero. For each run, give it the model's frames as they go by, and then the model. */
typedef struct pb_managed_survey {
    pb_garbage_tally tally;
    struct pb_class_demand *demands; /* by the scenario's types */
    /* These are of the run. */
    uint32_t *site_types;          /* each site's type in the outline, if it is the game's class */
    struct pb_class_count *counts; /* by those types */
} pb_managed_survey;

void pb_managed_take_frame(pb_managed_survey *survey, const pb_model *model, const pb_frame *frame);

/* `studied` has the scenario's number for each of the model's types, or SIZE_MAX. */
void pb_managed_take_run(pb_managed_survey *survey, const pb_model *model, const size_t *studied,
                         const rp_tuned_scenario *scenario);

/* Fills in the advice's garbage, and each pooled class's peak. Empties the survey. */
void pb_managed_conclude(pb_managed_survey *survey, rp_tuned_scenario *scenario);

/* Copies the planned sizes into the advice. The types must still be in the study's order. */
void pb_managed_take_sizes(rp_tuned_scenario *scenario);

/* Leaves among the scenario's types only those managed ones that have a pool. */
void pb_managed_drop_unpooled(rp_tuned_scenario *scenario);

#endif
