#ifndef BENCH_FUZZ_ANALYSIS_H
#define BENCH_FUZZ_ANALYSIS_H

#include <stddef.h>
#include <stdint.h>

/* If the bytes open as a workload, builds its model, applies check's rules and profiles a
 * recording. It prints nothing, and aborts where the results contradict each other. */
void fuzz_analysis(const uint8_t *data, size_t size);

#endif
