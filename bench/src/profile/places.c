#include "profile/places.h"

static uint32_t add_copy(rp_profile *profile, const sc_place *place) {
    sc_place copy = *place;
    copy.name = sc_copy_text(place->name);
    copy.brief = copy.name;
    copy.function = ""; /* the game's lasts no longer than its stream */
    copy.type = NULL;
    copy.site = sc_copy_text(place->site);
    copy.module = sc_copy_text(place->module);
    copy.file = sc_copy_text(place->file);
    SC_APPEND(profile->places, profile->place_count) = copy;
    return (uint32_t)profile->place_count - 1;
}

uint32_t pb_copy_place(pb_place_copier *copier, uint32_t game_place) {
    while (copier->number_count <= game_place) {
        SC_APPEND(copier->numbers, copier->number_count) = 0;
    }
    if (copier->numbers[game_place] == 0) {
        copier->numbers[game_place] =
            add_copy(copier->profile, sc_game_place(copier->game, game_place)) + 1;
    }
    return copier->numbers[game_place] - 1;
}

uint32_t pb_add_named_place(rp_profile *profile, const char *name) {
    const sc_place place = {
        .name = (char *)name, .site = (char *)name, .module = "", .file = "", .has_function = true};
    return add_copy(profile, &place);
}
