/* `poolbench replay`: a workload on malloc and free in this process, for `allocators` to time. */
#ifndef BENCH_REPLAY_UNTIMED_H
#define BENCH_REPLAY_UNTIMED_H

#include <scenarios/trace.h>

/* Frees the trace before it starts. Gives the first pass's checksum. */
uint64_t pb_replay_untimed(sc_trace *trace, uint64_t repeat);

#endif
