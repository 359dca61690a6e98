#include "sizing/site_names.h"

#include "analysis/same_site.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

/* From the surest to the weakest. All but the first two find a site that a rebuild has moved. */
static const unsigned likenesses[] = {PB_SAME_PLACE | PB_SAME_SIZE,
                                      PB_SAME_PLACE | PB_SAME_CLASS,
                                      PB_SAME_SIGNATURE | PB_SAME_FILE | PB_SAME_SIZE,
                                      PB_SAME_NAME | PB_SAME_FILE | PB_SAME_SIZE,
                                      PB_SAME_FILE | PB_SAME_SIZE,
                                      PB_SAME_SIGNATURE | PB_SAME_SIZE,
                                      PB_SAME_NAME | PB_SAME_SIZE};

typedef struct matching {
    const pb_known_type *known; /* in order of name */
    pb_site_keys type_keys, known_keys;
    unsigned likeness;
    bool *taken; /* for the first known type of each name */
    const char **names;
} matching;

static int by_name(const void *left, const void *right) {
    return strcmp(((const pb_known_type *)left)->name, ((const pb_known_type *)right)->name);
}

static bool take(void *context, size_t type, size_t known) {
    matching *match = context;
    if (match->names[type] != NULL) {
        return true;
    }
    size_t first = known;
    while (first > 0 && by_name(&match->known[first - 1], &match->known[known]) == 0) {
        first--;
    }
    const bool needs_name = match->likeness == (PB_SAME_FILE | PB_SAME_SIZE);
    if (match->taken[first] || (needs_name && !pb_shares_a_name(match->type_keys.items[type],
                                                                match->known_keys.items[known]))) {
        return false;
    }
    match->taken[first] = true;
    match->names[type] = match->known[known].name;
    return true;
}

/* A log of pools has no sites, and its types' names stand for their functions. */
static pb_site_key key_of_known(pb_known_type type) {
    if (type.site != NULL && type.site[0] != '\0') {
        return pb_key_of_site(type.site, false, type.size);
    }
    pb_site_key key = pb_key_of_type(type.name);
    key.bytes = type.size;
    return key;
}

/* For each of the outline's types, a known name or NULL. `known` is in order of name. */
static const char **match(const sc_outline *outline, const pb_known_type *known, size_t count) {
    const size_t key_count = count + outline->type_count;
    pb_site_key *keys = sc_alloc(key_count, sizeof *keys);
    const pb_site_key **listed = (const pb_site_key **)sc_alloc(key_count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_of_known(known[i]);
        listed[i] = &keys[i];
    }
    for (uint32_t t = 0; t < outline->type_count; t++) {
        const sc_type *type = &outline->types[t];
        if (type->site != NULL) {
            keys[count + t] = pb_key_of_site(type->site, false, type->size);
            listed[count + t] = &keys[count + t];
        }
    }
    matching found = {.known = known,
                      .type_keys = {listed + count, outline->type_count},
                      .known_keys = {listed, count},
                      .taken = sc_alloc(count, sizeof(bool)),
                      .names = (const char **)sc_alloc(outline->type_count, sizeof(char *))};
    for (size_t i = 0; i < SC_COUNT(likenesses); i++) {
        found.likeness = likenesses[i];
        pb_offer_like_sites(found.type_keys, found.known_keys, likenesses[i], take, &found);
    }
    for (size_t i = 0; i < key_count; i++) {
        pb_site_key_free(&keys[i]);
    }
    free(keys);
    free((void *)listed);
    free(found.taken);
    return found.names;
}

void pb_adopt_site_names(sc_outline *outline, pb_known_type *known, size_t count) {
    bool has_sites = false;
    for (size_t i = 0; i < count; i++) {
        has_sites |= known[i].site != NULL && known[i].site[0] != '\0';
    }
    if (!has_sites) {
        return;
    }
    qsort(known, count, sizeof *known, by_name);
    const char **names = match(outline, known, count);
    for (uint32_t t = 0; t < outline->type_count; t++) {
        sc_type *type = &outline->types[t];
        char *name = names[t] != NULL ? sc_copy_text(names[t]) : NULL;
        if (name == NULL && type->site != NULL &&
            bsearch(&(pb_known_type){.name = type->name}, known, count, sizeof *known, by_name)) {
            name = sc_format("%s~%zu", type->name, count + t);
        }
        if (name != NULL) {
            free(type->name);
            type->name = name;
        }
    }
    free((void *)names);
}
