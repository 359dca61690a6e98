/* Times a command with hyperfine, 1.15 or later. */
#ifndef BENCH_ALLOCATORS_HYPERFINE_H
#define BENCH_ALLOCATORS_HYPERFINE_H

#include "system/allocator.h"

#include <stdint.h>

typedef struct pb_timing {
    double wall_seconds; /* the median run */
    double user_seconds; /* the mean */
    double system_seconds;
} pb_timing;

/* What `hyperfine --version` prints, for the caller to free. Gives NULL after reporting. */
char *pb_hyperfine_version(void);

/* Gives false after reporting, with the status and error output of a command that failed. */
bool pb_hyperfine_time(const char *const *argv, const pb_allocator *allocator, uint32_t runs,
                       pb_timing *timing);

/* The words as one line that a shell, or hyperfine, splits into the same words. Free it. */
char *pb_quote_words(const char *const *words);

#endif
