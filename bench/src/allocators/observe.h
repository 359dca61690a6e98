/* The untimed run of a user's command: proves its malloc and measures its memory. */
#ifndef BENCH_ALLOCATORS_OBSERVE_H
#define BENCH_ALLOCATORS_OBSERVE_H

#include "system/allocator.h"

typedef struct pb_observation {
    double wall_seconds; /* good for planning only */
    /* Of the largest process. */
    double peak_rss_bytes;
    double peak_anonymous_bytes;
} pb_observation;

/* `only_program` is the file name of the one program that counts, or NULL for all that the command
 * starts. Gives false after reporting a failing command, or a program that did not run on the
 * allocator. */
bool pb_observe(const char *const *argv, const pb_allocator *allocator, const char *only_program,
                pb_observation *observation);

#endif
