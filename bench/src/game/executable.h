/* What the file of a user's command says before it is run. */
#ifndef BENCH_GAME_EXECUTABLE_H
#define BENCH_GAME_EXECUTABLE_H

#include <stdbool.h>

/* Whether the command, which is looked up in PATH, can be started. Gives false after reporting. */
bool pb_command_runs(const char *command);

/* Whether LD_PRELOAD can reach the command, which is looked up in PATH; a script is judged by its
 * interpreter. Reports a missing, static, setuid or foreign program, and gives false. A launcher
 * that it cannot reach may start a game that it can, so ask once nothing has answered. */
bool pb_preload_reaches(const char *command);

#endif
