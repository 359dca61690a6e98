/* Does it leak? A leak is growth that does not slow down, in blocks or in bytes.
 * docs/profiling.md states the rule. */
#ifndef BENCH_ANALYSIS_LEAK_H
#define BENCH_ANALYSIS_LEAK_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PB_LEAK_PARTS = 16 /* a play of fewer frames shows no leak */
};

/* The least that a site held between two frames, in each part of play. Objects that come and go
 * move these floors little. */
typedef struct pb_floors {
    int64_t blocks[PB_LEAK_PARTS];
    int64_t bytes[PB_LEAK_PARTS];
} pb_floors;

bool pb_leaks(const pb_floors *floors);

#endif
