/* How the copies of one entrant are started. */
#ifndef BENCH_GAME_LAUNCH_H
#define BENCH_GAME_LAUNCH_H

#include "game/environment.h"
#include "game/game.h"
#include "system/allocator.h"

typedef struct pb_launch {
    const char *const *argv; /* ends in NULL */
    const pb_allocator *allocator;
    bool any_malloc;         /* it may bring its own, or be static: only the program is compared */
    uint64_t loading_frames; /* at the start, besides those that the game marks */
} pb_launch;

/* What the first run of its command left. It moves when another command has had one. */
pb_start *pb_launch_start(const pb_launch *launch, pb_game *game);

/* The view for its next copy, which this opens if need be. Gives false after reporting. */
bool pb_launch_view(const pb_launch *launch, pb_game *game, pb_view_use *view);

/* Whether a copy that ended with that status, as waitpid gives it, ended as its command does when
 * all is well. A limit ends any game with 0. */
bool pb_ended_well(const pb_launch *launch, pb_game *game, int status, bool at_limit);

/* The libraries that watch a copy. */
typedef struct pb_instruments {
    bool probe;
    bool clock;
} pb_instruments;

/* Adds LD_PRELOAD with the user's own, the allocator's settings and the game's last
 * frame. Gives false after reporting. */
bool pb_launch_environment(const pb_launch *launch, const pb_game *game, pb_instruments instruments,
                           pb_environment *environment);

#endif
