#ifndef BENCH_PRELOAD_PROBE_COUNT_H
#define BENCH_PRELOAD_PROBE_COUNT_H

#include <stdint.h>

extern _Thread_local uint64_t pb_thread_allocations;

#endif
