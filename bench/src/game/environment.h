/* The changes to our environment with which a game is started. */
#ifndef BENCH_GAME_ENVIRONMENT_H
#define BENCH_GAME_ENVIRONMENT_H

#include "game/view.h"

#include <scenarios/base.h>

/* Start from zero. */
typedef struct pb_environment {
    const char **items; /* for pb_process_desc: NULL, or ending in NULL */
    size_t count;
    size_t capacity;
    const pb_view *view; /* in which the game runs, or NULL */
} pb_environment;

/* Adds NAME=VALUE to set a variable, or NAME to remove it. */
void pb_environment_add(pb_environment *environment, const char *format, ...) SC_PRINTF(2);

/* Sets LD_PRELOAD to our libraries of those names, which end in NULL, and then to `beneath`, which
 * may be NULL. Removes it if there is nothing to preload. Gives false after reporting. */
bool pb_environment_preload(pb_environment *environment, const char *const *libraries,
                            const char *beneath);

/* Has .NET load that preloaded library as its profiler, unless the user has set another. Gives
 * false after reporting. */
bool pb_environment_offer_profiler(pb_environment *environment, const char *library);

void pb_environment_free(pb_environment *environment);

#endif
