/* A recording has thousands of call sites and millions of events, too many to replay on every
 * strategy. This keeps the part that `run` measures. */
#ifndef BENCH_CLI_RECORDING_PART_H
#define BENCH_CLI_RECORDING_PART_H

#include "cli/workload.h"

/* Cuts a trace of call sites down to its busiest types, unless --type chose them, and to a stretch
 * of play, unless --frames chose one. Each cut gets a note and a warning. Other traces stay whole.
 * Gives false after reporting the cause. */
bool pb_keep_recording_part(sc_trace *trace, const pb_workload_options *options, bool quick);

#endif
