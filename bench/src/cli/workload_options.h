/* --scale, --seconds, --seed, --fps, --frames and the rest: for every command with a WORKLOAD. */
#ifndef BENCH_CLI_WORKLOAD_OPTIONS_H
#define BENCH_CLI_WORKLOAD_OPTIONS_H

#include "cli/command.h"
#include "workload/load.h"

#define PB_COLUMN_OPTION                                                                           \
    {                                                                                              \
        "column", "NAME=HEADING",                                                                  \
            "read a table's column as frame, time_ms, op, type, id, size, thread or a type's "     \
            "name; repeat it for more",                                                            \
            0                                                                                      \
    }
#define PB_WRAPPER_OPTION                                                                          \
    {                                                                                              \
        "wrapper", "A,B",                                                                          \
            "more allocation wrappers to walk past in a recording: patterns for a function, a "    \
            "source file, a module or MODULE+0xOFFSET",                                            \
            0                                                                                      \
    }
#define PB_OWN_OPTION                                                                              \
    {                                                                                              \
        "own", "A,B",                                                                              \
            "libraries that are the game's own, though installed among the system's: patterns "    \
            "such as libBullet*",                                                                  \
            0                                                                                      \
    }

extern const pb_option pb_workload_option_table[];

/* Gives false after reporting a bad value: exit with PB_EXIT_USAGE. */
bool pb_arg_workload(const pb_args *args, pb_workload_request *request);

#endif
