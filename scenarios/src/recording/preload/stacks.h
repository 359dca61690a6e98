/* Tells the collector each stack and module once, and then stands for the stack by a key. */
#ifndef RECORDER_STACKS_H
#define RECORDER_STACKS_H

#include "timing.h"

/* Call after the real function, whose end is where a new stack's cost is counted from. */
uint64_t sc_stack_key(sc_connection *connection, sc_caller caller, uint64_t end_ticks);

#endif
