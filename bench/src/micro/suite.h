/* `poolbench micro`: plans its cases, runs them and writes the reports. */
#ifndef BENCH_MICRO_SUITE_H
#define BENCH_MICRO_SUITE_H

#include "micro/contest.h"
#include "system/exit.h"

enum {
    PB_MICRO_BATCH = 2048,
    PB_MAX_SIZES = 16
};

typedef struct pb_suite_settings {
    const pb_allocators *allocators;
    /* A bit for each pb_micro_strategy_at. malloc, the baseline, runs regardless. */
    uint64_t strategies;
    uint64_t patterns; /* a bit for each pb_pattern */
    uint64_t threads;  /* bit 0 for one, and bit 1 for two */
    uint32_t sizes[PB_MAX_SIZES];
    size_t size_count;
    uint32_t rounds; /* 0 for the default */
    bool quick;
    const char *folder;
} pb_suite_settings;

pb_exit pb_micro(const pb_suite_settings *settings);

/* The worker's side. */
extern const pb_player pb_micro_player;

#endif
