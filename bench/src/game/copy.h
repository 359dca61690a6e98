/* One running instance of the game, with every process that it starts, followed to its real end or
 * its limit. */
#ifndef BENCH_GAME_COPY_H
#define BENCH_GAME_COPY_H

#include "game/family.h"
#include "game/launch.h"
#include "game/scoreboard.h"
#include "game/scratch.h"

typedef struct pb_copy {
    const pb_launch *launch;
    pb_game *game;
    pb_family family;
    pb_scratch errors;
    pb_scoreboard *board;
    pb_scratch board_file;
    uint64_t busy_ticks; /* of its processes, and when that was seen to rise */
    int64_t busy_ns;
} pb_copy;

/* With `probe_log` the probe proves and counts. `cores` may be NULL. Gives false after reporting;
 * otherwise follow with pb_copy_end. */
bool pb_copy_start(pb_copy *copy, const pb_launch *launch, pb_game *game,
                   const pb_scratch *probe_log, const cpu_set_t *cores);

/* Whether it has ended or is to be ended. The first copy of a game also finds its helpers here. */
bool pb_copy_over(pb_copy *copy);

/* Kills what is left. The scoreboard and the error output last until pb_copy_close. */
pb_copy_result pb_copy_end(pb_copy *copy);
void pb_copy_close(pb_copy *copy);

/* What the probe counted: the allocations that glibc served. */
double pb_copy_glibc_allocations(const pb_copy *copy);

#endif
