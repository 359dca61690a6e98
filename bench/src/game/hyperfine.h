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

/* Times `count` runs, which share one view. Gives false after reporting. A command that fails is no
 * failure of this call: `failure` then has its status and error output, for the caller to free. */
bool pb_hyperfine_time(const pb_launch *launch, pb_game *game, uint32_t count, pb_timing *timing,
                       char **failure);

#endif
