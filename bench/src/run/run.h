/* `poolbench run`: measures workloads on the strategies and writes the reports. */
#ifndef BENCH_RUN_RUN_H
#define BENCH_RUN_RUN_H

#include "run/lineup.h"
#include "system/words.h"
#include "workload/load.h"

typedef struct pb_run_request {
    pb_words workloads; /* none for every genre */
    pb_workload_request workload;
    pb_lineup lineup;
    bool quick;
    bool aged_heap;
    uint32_t rounds; /* 0: as many as fit the time */
    size_t evict_bytes;
    const char *tuning_path; /* may be NULL */
    const char *folder;
} pb_run_request;

/* Gives false after reporting. */
bool pb_run_workloads(const pb_run_request *request);

#endif
