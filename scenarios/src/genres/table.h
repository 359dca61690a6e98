/* Each genre's entry, defined in the file of its name and listed in table.c.
 *
 * A seed must give the same trace with every compiler. So call sc_random at most once in a
 * statement, since compilers evaluate arguments in different orders. Take angles from vector.h,
 * and use only the exact functions of libm, such as sqrt and floor. On two threads, put a
 * frame's despawns after its spawns, so that no slot changes threads within a frame. A new
 * genre's hashes go into scenarios/tests/test_genres.c. */
#ifndef SCENARIOS_GENRES_TABLE_H
#define SCENARIOS_GENRES_TABLE_H

#include <scenarios/genre.h>

extern const sc_genre sc_genre_bullet_hell;
extern const sc_genre sc_genre_survival;
extern const sc_genre sc_genre_roguelike;
extern const sc_genre sc_genre_tower_defense;
extern const sc_genre sc_genre_pathfinding;
extern const sc_genre sc_genre_network;
extern const sc_genre sc_genre_ui_list;

#endif
