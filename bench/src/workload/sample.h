/* A recording has thousands of call sites and millions of events, too many to replay on every
 * strategy. This keeps the part that `run` measures. */
#ifndef BENCH_WORKLOAD_SAMPLE_H
#define BENCH_WORKLOAD_SAMPLE_H

#include "workload/load.h"

/* Cuts a trace of call sites down to its busiest types, unless --type chose them, and to a stretch
 * of play, unless --frames chose one. Each cut gets a note and a warning. Other traces stay whole.
 * Gives false after reporting the cause. */
bool pb_sample_recording(pb_workload *workload, const pb_workload_request *request, bool quick);

#endif
