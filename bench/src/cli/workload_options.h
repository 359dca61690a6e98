/* --scale, --seconds, --seed, --fps, --frames and the rest: for every command with a WORKLOAD. */
#ifndef BENCH_CLI_WORKLOAD_OPTIONS_H
#define BENCH_CLI_WORKLOAD_OPTIONS_H

#include "cli/command.h"
#include "workload/load.h"

extern const pb_option pb_workload_option_table[];

/* Gives false after reporting a bad value: exit with PB_EXIT_USAGE. */
bool pb_arg_workload(const pb_args *args, pb_workload_request *request);

#endif
