/* Small traces for the tests of the replay. */
#ifndef BENCH_TESTS_SAMPLE_TRACES_H
#define BENCH_TESTS_SAMPLE_TRACES_H

#include <scenarios/trace.h>

/* Seeded spawns and despawns, many within one frame, of sizes on both sides of every boundary in
 * the kernel. Frame 0 is loading. */
sc_trace random_trace(uint32_t seed);

sc_trace genre_trace(const char *name, double scale, double seconds);

#endif
