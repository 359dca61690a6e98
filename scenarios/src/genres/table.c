#include "table.h"

#include <string.h>

static const sc_genre *const genres[] = {
    &sc_genre_bullet_hell, &sc_genre_survival, &sc_genre_roguelike, &sc_genre_tower_defense,
    &sc_genre_pathfinding, &sc_genre_network,  &sc_genre_ui_list,
};

size_t sc_genre_count(void) {
    return sizeof genres / sizeof genres[0];
}

const sc_genre *sc_genre_at(size_t index) {
    return index < sc_genre_count() ? genres[index] : NULL;
}

const sc_genre *sc_genre_find(const char *name) {
    for (size_t index = 0; index < sc_genre_count(); index++) {
        if (strcmp(genres[index]->name, name) == 0) {
            return genres[index];
        }
    }
    return NULL;
}
