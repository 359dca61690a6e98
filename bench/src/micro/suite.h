/* The cases of `poolbench micro`, and their results. */
#ifndef BENCH_MICRO_SUITE_H
#define BENCH_MICRO_SUITE_H

#include "micro/contest.h"

#include <jansson.h>

enum {
    PB_MICRO_BATCH = 2048,
    PB_MAX_SIZES = 16
};

typedef struct pb_suite_settings {
    const pb_allocators *allocators;
    uint32_t subjects; /* a bit for each pb_subject_at; malloc, the baseline, runs regardless */
    uint32_t patterns; /* a bit for each pb_pattern */
    uint32_t threads;  /* bits 1 and 2 */
    uint32_t sizes[PB_MAX_SIZES];
    size_t size_count;
    uint32_t rounds; /* 0 for the default */
    bool quick;
} pb_suite_settings;

/* Every subject on one load, timed in turns. The first entrant is the system malloc. */
typedef struct pb_heat {
    pb_load load;
    pb_entrant *entrants;
    size_t entrant_count;
} pb_heat;

typedef struct pb_suite {
    pb_heat *heats;
    size_t heat_count;
    json_t *report; /* Google Benchmark's, with a repetition for each round */
} pb_suite;

/* Lists the heats. There may be none. */
void pb_suite_plan(const pb_suite_settings *settings, pb_suite *suite);

/* Gives false after reporting. */
bool pb_suite_run(const pb_suite_settings *settings, pb_suite *suite);
void pb_suite_free(pb_suite *suite);

/* Whether the summary leads with this load's ratio, for which it gets more rounds. */
bool pb_load_is_headline(const pb_load *load);

const pb_entrant *pb_heat_best_malloc(const pb_heat *heat);

/* The worker's side. */
extern const pb_player pb_micro_player;

#endif
