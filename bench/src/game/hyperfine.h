/* Times a command with hyperfine: 1.13 or later, which can run it without a shell. */
#ifndef BENCH_GAME_HYPERFINE_H
#define BENCH_GAME_HYPERFINE_H

#include "game/launch.h"

typedef struct pb_timing {
    double wall_seconds; /* the median run */
    double user_seconds; /* the mean */
    double system_seconds;
} pb_timing;

/* What `hyperfine --version` prints, for the caller to free; NULL if it is absent or too old. */
char *pb_hyperfine_version(void);

/* Gives false after reporting, with the status and error output of a command that failed. */
bool pb_hyperfine_time(const pb_launch *launch, const pb_game *game, uint32_t runs,
                       pb_timing *timing);

#endif
