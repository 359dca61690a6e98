/* Replays a run that was held back against the planned sizes. */
#ifndef BENCH_TUNE_VALIDATION_H
#define BENCH_TUNE_VALIDATION_H

#include "workload/load.h"

#include <reports/tuning.h>

/* Both need the scenario's types in order of name, as they are until they are ranked. */

/* How many of the outline's types the scenario has. */
size_t pb_shared_types(const rp_tuned_scenario *scenario, const sc_outline *outline);

/* Keeps each type's worst run, and notes the types that the scenario lacks. The workload's call
 * sites take the names that they have in the scenario. Gives false after reporting. */
bool pb_validate(rp_tuned_scenario *scenario, const char *label, const pb_workload *workload);

#endif
