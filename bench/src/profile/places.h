/* Copies the game's places into the profile as they are met. One line of code is one place, however
 * many instances of a template share it. */
#ifndef BENCH_PROFILE_PLACES_H
#define BENCH_PROFILE_PLACES_H

#include <reports/profile.h>

/* Start with the game and the profile, and free the numbers. */
typedef struct pb_place_copier {
    const sc_recorded_game *game;
    rp_profile *profile;
    uint32_t *numbers; /* + 1: the profile's, by the game's */
    size_t number_count;
} pb_place_copier;

/* Both give the profile's number. The second adds a place that is only a text. */
uint32_t pb_copy_place(pb_place_copier *copier, uint32_t game_place);
uint32_t pb_add_named_place(rp_profile *profile, const char *name);

/* Compares two numbers of places, as qsort_r does. */
typedef int pb_place_order(const void *left, const void *right, void *places);

/* The numbers of all the profile's places, in that order. The caller frees them. */
uint32_t *pb_order_places(const rp_profile *profile, pb_place_order *compare);

/* Sets `needs_folder`, once all places are there. */
void pb_mark_namesakes(rp_profile *profile);

#endif
