/* Temporary files that have no name on disk, so that no way of ending leaves one behind. */
#ifndef BENCH_ALLOCATORS_SCRATCH_H
#define BENCH_ALLOCATORS_SCRATCH_H

#include "system/process.h"

#include <stdio.h>

typedef struct pb_scratch {
    FILE *file;
    char path[48]; /* by which our children can open it */
} pb_scratch;

/* Gives false after reporting. Closing a zeroed or failed one is harmless. */
bool pb_scratch_open(pb_scratch *scratch);
void pb_scratch_close(pb_scratch *scratch);

/* Starts a child with no input, its output discarded and its error output in `errors`. */
pid_t pb_scratch_start(const char *const *argv, const char *const *environment,
                       const pb_scratch *errors);

/* Prints the file's last lines as notices. */
void pb_scratch_show_end(const pb_scratch *errors);

#endif
