/* One way to start the game, and what all the ways of one comparison share. */
#ifndef BENCH_ALLOCATORS_RUNNER_H
#define BENCH_ALLOCATORS_RUNNER_H

#include "system/allocator.h"

#include <reports/allocators.h>

typedef struct pb_runner {
    const char *const *argv; /* ends in NULL */
    const pb_allocator *allocator;
    const char *pools; /* for PB_POOLS_VARIABLE, or NULL */
    bool any_malloc;   /* it may bring its own, or be static: only the program is compared */
} pb_runner;

typedef struct pb_match {
    const char *only_program; /* the file name of the one program that counts, or NULL for all */
    /* Limits, or 0. Once the game is known to have frames, seconds become the frames that they
     * held, so that every runner does the same work. */
    uint64_t frames;
    double seconds;
    bool has_hyperfine;
    /* The rest is learnt from the first observation. */
    bool known;
    rp_work work;
    bool paced;        /* it often waits, as for a clock or a display */
    bool backgrounded; /* it outlives the command that starts it */
    double core_share; /* its processor time over its wall time */
    double run_seconds;
    char *helpers; /* see pb_family_over; free it */
} pb_match;

/* For pb_process_desc, once NULL has been appended. Start from zero. */
typedef struct pb_environment {
    char **items;
    size_t count;
} pb_environment;

void pb_environment_free(pb_environment *environment);

enum {
    PB_WITH_PROBE = 1,
    PB_WITH_CLOCK = 2
};

/* Appends LD_PRELOAD, first, then the runner's settings and the match's last frame. Gives false
 * after reporting. */
bool pb_runner_environment(const pb_runner *runner, const pb_match *match, unsigned with,
                           pb_environment *environment);

/* The NAME=VALUE words for a shell. Free them. */
char *pb_runner_launch(const pb_runner *runner);

/* The words as one line that a shell, or hyperfine, splits into the same words. Free it. */
char *pb_quote_words(const char *const *words);

#endif
