/* A command's first run, which is not measured. It fills the game's caches, and every later copy
 * starts from the files that it left. */
#ifndef BENCH_GAME_FIRST_RUN_H
#define BENCH_GAME_FIRST_RUN_H

#include "game/launch.h"

/* Does nothing if the command has had it. Gives false after reporting. A run that merely fails is
 * left for the next one to confirm. */
bool pb_warm_up(const pb_launch *launch, pb_game *game);

/* Whether a first run that ended so has shown the game's usual status, as Doom's benchmark does
 * with 255: it played, and was neither killed nor reported killed by a shell. */
bool pb_shows_usual_status(const pb_copy_result *first);

#endif
