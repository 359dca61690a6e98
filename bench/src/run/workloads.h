/* The traces that `poolbench run` measures. All are loaded before any is measured, so that a bad
 * one costs no time. */
#ifndef BENCH_RUN_WORKLOADS_H
#define BENCH_RUN_WORKLOADS_H

#include "run/run.h"

#define PB_QUICK_GENRE_SECONDS 20.0

typedef struct pb_workloads {
    sc_trace *traces;
    pb_pool_size **sizes; /* for each trace: those of the tuning file, or NULL */
    size_t count;
    bool shortened; /* a genre, for a quick run */
} pb_workloads;

/* Gives false after reporting. Free the workloads either way. */
bool pb_workloads_load(const pb_run_request *request, pb_workloads *workloads);
void pb_workloads_free(pb_workloads *workloads);

#endif
