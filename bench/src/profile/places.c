#include "profile/places.h"

#include "analysis/order.h"

#include <stdlib.h>
#include <string.h>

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

uint32_t *pb_order_places(const rp_profile *profile, pb_place_order *compare) {
    uint32_t *order = sc_alloc(profile->place_count, sizeof *order);
    for (uint32_t i = 0; i < profile->place_count; i++) {
        order[i] = i;
    }
    qsort_r(order, profile->place_count, sizeof *order, compare, profile->places);
    return order;
}

static int by_short_label(const void *left, const void *right, void *places) {
    const sc_place *a = (const sc_place *)places + *(const uint32_t *)left;
    const sc_place *b = (const sc_place *)places + *(const uint32_t *)right;
    const int by_file = strcmp(basename(a->file), basename(b->file));
    return pb_then(pb_then(strcmp(a->name, b->name), by_file), pb_rising(a->line, b->line));
}

void pb_mark_namesakes(rp_profile *profile) {
    uint32_t *order = pb_order_places(profile, by_short_label);
    for (size_t i = 1; i < profile->place_count; i++) {
        sc_place *earlier = &profile->places[order[i - 1]];
        sc_place *later = &profile->places[order[i]];
        if (by_short_label(&order[i - 1], &order[i], profile->places) == 0 &&
            strcmp(earlier->file, later->file) != 0) {
            earlier->needs_folder = true;
            later->needs_folder = true;
        }
    }
    free(order);
}
