/* Replays a run that was held back against the planned sizes. */
#ifndef BENCH_TUNE_VALIDATION_H
#define BENCH_TUNE_VALIDATION_H

#include <reports/tuning.h>
#include <scenarios/trace.h>

/* Both need the scenario's types in order of name, as they are until they are ranked. */

/* How many of the trace's types the scenario has. */
size_t pb_shared_types(const rp_tuned_scenario *scenario, const sc_trace *trace);

/* Keeps each type's worst run, and notes the types that the scenario lacks. The trace's call
 * sites take the names that they have in the scenario. */
void pb_validate(rp_tuned_scenario *scenario, const char *label, sc_trace *trace);

#endif
