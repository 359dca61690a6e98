/* The line with which a user starts an entrant from a shell, and the proof that it does. */
#ifndef BENCH_GAME_SHIP_LINE_H
#define BENCH_GAME_SHIP_LINE_H

#include "game/launch.h"

/* The NAME=VALUE words that stand before the command. Free them. */
char *pb_launch_words(const pb_launch *launch);

/* Has a shell run those words and the command, as pb_shell_command gives it. `doubt` is NULL if
 * that started the entrant, and otherwise says why not, for the caller to free. Gives false after
 * reporting. */
bool pb_prove_ship_line(const pb_launch *launch, pb_game *game, char **doubt);

#endif
