#include "recording/heap_sites.h"

#include <scenarios/heap_mark.h>

#include <stdlib.h>
#include <string.h>

#define END_OF_HEAP ":]"

char *sc_heap_of_site(const char *site) {
    if (site == NULL || site[0] != '[') {
        return NULL;
    }
    const size_t length = strcspn(site + 1, END_OF_HEAP);
    const char *end = site + 1 + length;
    return *end != '\0' && end[1] == ' ' ? sc_format("%.*s", (int)length, site + 1) : NULL;
}

bool sc_is_managed_site(const char *site) {
    static const char mark[] = "[" SC_MANAGED_HEAP ": ";
    return site != NULL && strncmp(site, mark, strlen(mark)) == 0;
}

static char *make_mark(const sc_heap *heap, uint32_t named_heap, const char *type) {
    char *name = sc_format("%.128s", heap->texts[heap->named_heaps[named_heap].name]);
    for (char *at = strpbrk(name, END_OF_HEAP); at != NULL; at = strpbrk(at, END_OF_HEAP)) {
        *at = '_';
    }
    char *mark = sc_format("[%s%s%.128s]", name, type[0] != '\0' ? ": " : "", type);
    free(name);
    return mark;
}

/* Frees the two texts. A site's types keep their function's name. */
static uint32_t add_variant(sc_places *places, uint32_t place, char *name, char *site) {
    const uint32_t variant = sc_place_renamed(places, place, name, site);
    if (variant != SC_PLACE_UNKNOWN && place != SC_PLACE_UNKNOWN) {
        places->items[variant].brief = places->items[place].brief;
    }
    free(name);
    free(site);
    return variant;
}

static void note_form(sc_places *places, uint32_t variant, const sc_heap_tag *tag) {
    if (variant != SC_PLACE_UNKNOWN && tag->form != SC_FORM_NONE) {
        places->items[variant].form = tag->form;
        places->items[variant].type = places->heap->texts[tag->type];
    }
}

static uint32_t mark_site(sc_places *places, uint32_t origin, uint32_t place) {
    const sc_heap *heap = places->heap;
    const sc_heap_tag *tag = sc_heap_tag_of(heap, origin);
    if (tag != NULL) {
        char *mark = make_mark(heap, tag->heap, heap->texts[tag->type]);
        const bool lacks_method = place == SC_PLACE_UNKNOWN && tag->form != SC_FORM_NONE;
        place = add_variant(places, place, sc_format("%s %s", places->items[place].name, mark),
                            sc_format("%s %s", mark, places->items[place].site));
        note_form(places, place, tag);
        if (lacks_method && place != SC_PLACE_UNKNOWN) {
            places->items[place].brief = "(no method)";
            places->items[place].is_system = true;
        }
        free(mark);
    }
    if (heap->origins[origin].backs != 0) {
        char *mark = make_mark(heap, heap->origins[origin].backs - 1, "");
        place = add_variant(places, place, sc_format("%s for %s", places->items[place].name, mark),
                            sc_format("memory for %s from %s", mark, places->items[place].site));
        free(mark);
    }
    return place;
}

uint32_t *sc_mark_heap_sites(sc_places *places, const uint32_t *calls) {
    uint32_t *sites = sc_alloc(places->heap->origin_count, sizeof *sites);
    for (uint32_t origin = 0; origin < places->heap->origin_count; origin++) {
        sites[origin] = mark_site(places, origin, calls[origin]);
    }
    return sites;
}

uint32_t *sc_merge_typed_sites(sc_places *places, const uint32_t *sites) {
    const sc_heap *heap = places->heap;
    uint32_t *merged = sc_alloc(heap->origin_count, sizeof *merged);
    for (uint32_t origin = 0; origin < heap->origin_count; origin++) {
        const sc_heap_tag *tag = sc_heap_tag_of(heap, origin);
        merged[origin] = sites[origin];
        if (tag != NULL && heap->texts[tag->type][0] != '\0') {
            char *mark = make_mark(heap, tag->heap, heap->texts[tag->type]);
            merged[origin] =
                add_variant(places, SC_PLACE_UNKNOWN, sc_copy_text(heap->texts[tag->type]),
                            sc_format("%s (all its sites)", mark));
            note_form(places, merged[origin], tag);
            free(mark);
        }
    }
    return merged;
}
