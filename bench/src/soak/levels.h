/* The soak benchmark's load for a whole heap. Every two minutes a level is unloaded, and another
 * with other sizes is loaded. Some objects are replaced in every frame, and a few outlive their
 * level and keep its memory in pieces. Five levels repeat, so any later growth of memory is the
 * heap's. */
#ifndef BENCH_SOAK_LEVELS_H
#define BENCH_SOAK_LEVELS_H

#include <scenarios/trace.h>

bool pb_levels_simulate(uint32_t frames, sc_trace *trace, sc_error *error);

#endif
