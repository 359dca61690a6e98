/* The options of `poolbench tune`. */
#ifndef BENCH_CLI_TUNE_OPTIONS_H
#define BENCH_CLI_TUNE_OPTIONS_H

#include "cli/workload_options.h"
#include "tune/analysis.h"
#include "tune/declarations.h"

extern const pb_option pb_tune_option_table[];

typedef struct pb_tune_options {
    pb_workload_request workload;
    pb_tune_settings settings;
    pb_declarations declarations;
    uint64_t seeds;
    uint64_t validation_seeds;
    uint32_t rounds;
    bool separate;
} pb_tune_options;

/* Gives false after reporting a bad value. Destroy the declarations either way. */
bool pb_tune_options_parse(const pb_args *args, pb_tune_options *options);

#endif
