/* Wrappers are told by their use, so one more caller can make a helper a wrapper in one recording
 * and leave it a site in another. All its callers would then seem to be new sites. */
#include "recording/game.h"
#include "recording/heap_sites.h"

#include <stdlib.h>

enum {
    MOST_ROUNDS = 8 /* each can uncover another layer */
};

static sc_name_table list_wrappers(const sc_places *places) {
    sc_name_table functions = {0};
    for (size_t at = 0; at < places->count; at++) {
        const sc_place *place = &places->items[at];
        const sc_text name = sc_text_of(place->function);
        uint32_t index;
        if (place->is_walked_past && place->has_function &&
            !sc_name_table_find(&functions, name, &index)) {
            sc_name_table_add(&functions, name, 0);
        }
    }
    return functions;
}

/* A function that is a wrapper here already may have other lines that are rightly sites. */
static bool mark_wrappers(sc_recorded_game *game, const sc_recorded_game *other) {
    sc_name_table ours = list_wrappers(&game->places);
    sc_name_table theirs = list_wrappers(&other->places);
    bool marked = false;
    for (size_t i = 0; i < game->places.count; i++) {
        sc_place *place = &game->places.items[i];
        const sc_text name = sc_text_of(place->function);
        uint32_t index;
        if (!place->is_wrapper && sc_name_table_find(&theirs, name, &index) &&
            !sc_name_table_find(&ours, name, &index)) {
            place->is_wrapper = true;
            marked = true;
        }
    }
    sc_name_table_free(&ours);
    sc_name_table_free(&theirs);
    return marked;
}

/* Gives whether it had any to adopt. */
static bool adopt_wrappers(sc_recorded_game *game, const sc_recorded_game *other) {
    if (!mark_wrappers(game, other)) {
        return false;
    }
    free(game->calls);
    free(game->sites);
    game->calls = sc_find_sites(&game->places);
    game->sites = sc_mark_heap_sites(&game->places, game->calls);
    return true;
}

void sc_share_wrappers(sc_recorded_game *a, sc_recorded_game *b) {
    bool changed = true;
    for (size_t round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = adopt_wrappers(a, b);
        changed |= adopt_wrappers(b, a);
    }
}
