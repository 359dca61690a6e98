/* Each genre's entry, defined in the file of its name and listed in table.c. */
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
