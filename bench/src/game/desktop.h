/* How a game reaches the user's display and sound. */
#ifndef BENCH_GAME_DESKTOP_H
#define BENCH_GAME_DESKTOP_H

#include <glob.h>
#include <stdbool.h>

/* The paths at which those services, and the lookup of users' names, may listen. Other services
 * are left out, since they could write files for the game. Free them with globfree. */
glob_t pb_desktop_sockets(void);

/* Whether the display or the sound is reached by a port or an abstract socket, neither of which
 * another network has. */
bool pb_desktop_needs_network(void);

#endif
