/* `poolbench allocators`: a command, or the workloads' replays, timed under each malloc. */
#ifndef BENCH_ALLOCATORS_ALLOCATORS_H
#define BENCH_ALLOCATORS_ALLOCATORS_H

#include "game/game.h"
#include "system/allocator.h"
#include "system/words.h"
#include "workload/load.h"

enum {
    PB_MAX_COMPARISON_ROUNDS = 1000
};

typedef struct pb_allocators_request {
    const pb_allocators *allocators;
    const char *const *command; /* ends in NULL; NULL to replay workloads */
    pb_game game;               /* its limits and program */
    pb_words workloads;         /* none for every genre */
    pb_workload_request workload;
    uint32_t rounds; /* 0 for as many as fit the time */
    const char *folder;
} pb_allocators_request;

/* Measures, writes the files and prints the summary. Gives false after reporting. */
bool pb_allocators_run(const pb_allocators_request *request);

#endif
