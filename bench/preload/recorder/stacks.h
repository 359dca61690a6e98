/* Tells the collector each stack and module once, and then stands for the stack by a key. */
#ifndef BENCH_PRELOAD_RECORDER_STACKS_H
#define BENCH_PRELOAD_RECORDER_STACKS_H

#include "timing.h"

/* Call after the real function, whose end is where a new stack's cost is counted from. */
uint64_t pb_stack_key(pb_connection *connection, pb_caller caller, uint64_t end_ticks);

#endif
