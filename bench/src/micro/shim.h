/* Google Benchmark, for cases that are written in C. A case brings its own second thread, since the
 * library's threads start cold in every run, and versions 1.7 and 1.9 count their time differently.
 */
#ifndef BENCH_MICRO_SHIM_H
#define BENCH_MICRO_SHIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A case times itself, a batch at a time: pausing Google Benchmark's timer costs a microsecond. */
typedef struct pb_benchmark {
    uint64_t batch_operations;
    double min_seconds;
    /* Gives the batch's time, or a negative number on failure. */
    double (*batch_ns)(void *user);
    void *user;
} pb_benchmark;

/* Runs the case once and leaves Google Benchmark's JSON report in `json`. An iteration there is one
 * operation, and the name is a placeholder. Gives false when the case fails or the report does not
 * fit. */
bool pb_benchmark_run(const pb_benchmark *description, double *operation_ns, char *json,
                      size_t json_size);

#ifdef __cplusplus
}
#endif

#endif
