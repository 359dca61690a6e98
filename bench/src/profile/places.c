/* Copies the game's places into the profile as they are met. One line of code is one place, and at
 * most one site, however many instances of a template share it. */
#include "profile/tally.h"

#include <math.h>

static uint32_t *number_of(uint32_t **numbers, size_t *count, uint32_t game_place) {
    while (*count <= game_place) {
        SC_APPEND(*numbers, *count) = 0;
    }
    return &(*numbers)[game_place];
}

uint32_t pb_tally_place(pb_tally *tally, uint32_t game_place) {
    const sc_place *place = sc_game_place(tally->game, game_place);
    uint32_t *number =
        number_of(&tally->place_numbers, &tally->place_number_count, place->first_alike);
    rp_profile *profile = tally->profile;
    if (*number == 0) {
        sc_place copy = *place;
        copy.name = sc_copy_text(place->name);
        copy.site = sc_copy_text(place->site);
        copy.module = sc_copy_text(place->module);
        copy.file = sc_copy_text(place->file);
        SC_APPEND(profile->places, profile->place_count) = copy;
        *number = (uint32_t)profile->place_count;
    }
    return *number - 1;
}

uint32_t pb_tally_site(pb_tally *tally, uint32_t origin) {
    const uint32_t game_place = sc_game_site(tally->game, origin);
    const uint32_t place = pb_tally_place(tally, game_place);
    uint32_t *number = number_of(&tally->site_numbers, &tally->site_number_count, place);
    rp_profile *profile = tally->profile;
    if (*number == 0) {
        size_t count = profile->site_count;
        const double none = profile->timed ? 0 : NAN;
        SC_APPEND(tally->states, count) = (pb_site_state){0};
        SC_APPEND(profile->sites, profile->site_count) = (rp_site){
            place, .all.allocator_us = none, .play.allocator_us = none, .own_thread_us = none};
        *number = (uint32_t)count;
    }
    profile->sites[*number - 1].growing_buffer |=
        sc_game_site_grows_buffers(tally->game, game_place);
    return tally->origins[origin].site = *number - 1;
}
