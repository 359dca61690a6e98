/* Turns a WORKLOAD operand, a built-in name or a file, into a trace. */
#ifndef BENCH_CLI_WORKLOAD_H
#define BENCH_CLI_WORKLOAD_H

#include "cli/command.h"

#include <scenarios/genre.h>
#include <scenarios/trace.h>

/* --scale, --seconds, --seed, --fps, --frames and the rest: for every command with a WORKLOAD. */
extern const pb_option pb_workload_option_table[];

/* Zero means "not given" in every field but the seed. */
typedef struct pb_workload_options {
    sc_simulation simulation;
    double fps;
    uint32_t default_size;
    bool has_frames;
    int64_t first_frame, last_frame; /* in the input's own numbers, both included */
    bool has_loading;
    uint32_t loading_frames;
    /* Borrowed, and may be NULL. It holds each --type, and tells what the user typed, and should
     * hear about if it cannot apply, from what a command set itself. */
    const pb_args *args;
    bool shows_notes; /* the command prints the trace's notes itself */
} pb_workload_options;

/* Gives false after reporting a bad value: exit with PB_EXIT_USAGE. */
bool pb_workload_options_parse(const pb_args *args, pb_workload_options *options);

/* Loads the workload and prints its warnings. Gives false after reporting why it could not. */
bool pb_workload_load(const char *workload, const pb_workload_options *options, sc_trace *trace);

/* The same, and tells whether it is a genre or a scenario file, which has further seeds. */
bool pb_workload_load_kind(const char *workload, const pb_workload_options *options,
                           sc_trace *trace, bool *simulated);

#endif
