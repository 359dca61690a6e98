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
    bool *taken;                      /* for the first known type of each name */
    size_t *like_knowns, *like_types; /* of each type, and of each known one */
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

static bool count_like(void *context, size_t type, size_t known) {
    matching *match = context;
    const pb_site_key *key = match->type_keys.items[type];
    if (!pb_is_numbered(key)) {
        return true;
    }
    match->like_knowns[type]++;
    match->like_types[known]++;
    return false;
}

static bool take_if_as_many(void *context, size_t type, size_t known) {
    const matching *match = context;
    if (match->like_knowns[type] == 0) {
        return true;
    }
    return match->like_knowns[type] == match->like_types[known] && take(context, type, known);
}

/* A lambda that is added in front of others gives each the number and the line of the next. So
 * while as many of them allocate as before, their order is surer than their places. */
static void match_numbered(matching *match) {
    match->likeness = PB_SAME_SIGNATURE | PB_SAME_FILE | PB_SAME_SIZE;
    match->like_knowns = sc_alloc(match->type_keys.count, sizeof(size_t));
    match->like_types = sc_alloc(match->known_keys.count, sizeof(size_t));
    pb_offer_like_sites(match->type_keys, match->known_keys, match->likeness, count_like, match);
    pb_offer_like_sites(match->type_keys, match->known_keys, match->likeness, take_if_as_many,
                        match);
    free(match->like_knowns);
    free(match->like_types);
}

static bool has_site(pb_known_type type) {
    return type.site != NULL && type.site[0] != '\0';
}

/* A log of pools has no sites, so its types go by name and size. */
static void match_logged(matching *match, const sc_outline *outline) {
    match->likeness = 0;
    for (uint32_t t = 0; t < outline->type_count; t++) {
        const sc_type *type = &outline->types[t];
        for (size_t i = 0;
             type->site != NULL && match->names[t] == NULL && i < match->known_keys.count; i++) {
            const pb_known_type known = match->known[i];
            if (!has_site(known) && known.size == type->size &&
                strcmp(known.name, type->name) == 0) {
                take(match, t, i);
            }
        }
    }
}

/* For each of the outline's types, a known name or NULL. `known` is in order of name. */
static const char **match(const sc_outline *outline, const pb_known_type *known, size_t count) {
    const size_t key_count = count + outline->type_count;
    pb_site_key *keys = sc_alloc(key_count, sizeof *keys);
    const pb_site_key **listed = (const pb_site_key **)sc_alloc(key_count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        if (has_site(known[i])) {
            keys[i] = pb_key_of_site(known[i].site, false, known[i].size);
            listed[i] = &keys[i];
        }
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
    match_numbered(&found);
    for (size_t i = 0; i < SC_COUNT(likenesses); i++) {
        found.likeness = likenesses[i];
        pb_offer_like_sites(found.type_keys, found.known_keys, likenesses[i], take, &found);
    }
    match_logged(&found, outline);
    for (size_t i = 0; i < key_count; i++) {
        pb_site_key_free(&keys[i]);
    }
    free(keys);
    free((void *)listed);
    free(found.taken);
    return found.names;
}

static bool has_sites(const pb_known_type *known, size_t count) {
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        any |= has_site(known[i]);
    }
    return any;
}

size_t pb_count_known_sites(const sc_outline *outline, pb_known_type *known, size_t count) {
    if (!has_sites(known, count)) {
        return 0;
    }
    qsort(known, count, sizeof *known, by_name);
    const char **names = match(outline, known, count);
    size_t found = 0;
    for (uint32_t t = 0; t < outline->type_count; t++) {
        found += names[t] != NULL;
    }
    free((void *)names);
    return found;
}

void pb_adopt_site_names(sc_outline *outline, pb_known_type *known, size_t count) {
    if (!has_sites(known, count)) {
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
