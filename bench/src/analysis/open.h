/* Opens a command's workload for the model. */
#ifndef BENCH_ANALYSIS_OPEN_H
#define BENCH_ANALYSIS_OPEN_H

#include "analysis/phases.h"
#include "workload/load.h"

/* A recording keeps its stacks and times only while it is whole, so the request's --frames narrows
 * the phases and cuts nothing out. The outline's notes are the caller's to show. Gives false after
 * reporting, and the workload is then closed. */
bool pb_open_for_model(const char *path, const pb_workload_request *request, pb_workload *workload,
                       pb_phases *phases);

#endif
