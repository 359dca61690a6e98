/* The options that keep or relabel part of a loaded workload: --loading, --frames and --type. */
#ifndef BENCH_WORKLOAD_SELECT_H
#define BENCH_WORKLOAD_SELECT_H

#include "workload/load.h"

/* Replaces the trace with the chosen part. Gives false after reporting why it could not; the caller
 * frees the trace either way. */
bool pb_workload_select(const char *name, const pb_workload_request *request,
                        pb_workload *workload);

/* The request's --frames within the outline, or all of its frames. Gives false after reporting. */
bool pb_select_frames(const char *name, const pb_workload_request *request,
                      const sc_outline *outline, sc_selection *part);

#endif
