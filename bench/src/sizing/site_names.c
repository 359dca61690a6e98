#include "sizing/site_names.h"

#include "analysis/order.h"
#include "analysis/same_site.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

/* One way to find a type among the known ones. */
typedef struct search {
    pb_likeness likeness;
    bool by_name; /* the type's name stands for its function, as a log of pools has it */
} search;

/* From the surest to the weakest. The last two find a site whose line a rebuild has moved. */
static const search searches[] = {{PB_SAME_PLACE_AND_SIZE, false},
                                  {PB_SAME_PLACE_AND_CLASS, false},
                                  {PB_SAME_FUNCTION_AND_SIZE, true},
                                  {PB_SAME_FUNCTION_AND_SIZE, false}};

typedef struct candidate {
    pb_known_type type;
    pb_site_key key; /* for the current search */
    bool *taken;     /* shared by all of one name */
} candidate;

static pb_site_key key_for(search how, pb_known_type type) {
    if (how.by_name) {
        pb_site_key key = pb_key_of_type(type.name);
        key.bytes = type.size;
        return key;
    }
    return pb_key_of_site(type.site != NULL ? type.site : "", false, type.size);
}

static int by_likeness(const void *left, const void *right, void *likeness) {
    const candidate *a = left;
    const candidate *b = right;
    return pb_then(pb_compare_sites(&a->key, &b->key, *(pb_likeness *)likeness),
                   strcmp(a->type.name, b->type.name));
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const pb_known_type *)left)->name, ((const pb_known_type *)right)->name);
}

/* The name of the first like candidate that is still free, or NULL. */
static const char *take(const candidate *sorted, size_t count, const sc_type *type, search how) {
    const pb_site_key wanted = key_for(how, (pb_known_type){type->name, type->site, type->size});
    /* A size alone cannot say which site of a stripped game this is. */
    if (how.likeness == PB_SAME_FUNCTION_AND_SIZE && wanted.function_length == 0) {
        return NULL;
    }
    size_t at = 0;
    for (size_t end = count; at < end;) {
        const size_t middle = at + (end - at) / 2;
        if (pb_compare_sites(&sorted[middle].key, &wanted, how.likeness) < 0) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; at < count && pb_compare_sites(&sorted[at].key, &wanted, how.likeness) == 0; at++) {
        if (!*sorted[at].taken) {
            *sorted[at].taken = true;
            return sorted[at].type.name;
        }
    }
    return NULL;
}

static void search_once(const sc_outline *outline, candidate *candidates, size_t count, search how,
                        const char **names) {
    for (size_t i = 0; i < count; i++) {
        candidates[i].key = key_for(how, candidates[i].type);
    }
    qsort_r(candidates, count, sizeof *candidates, by_likeness, &how.likeness);
    for (uint32_t t = 0; t < outline->type_count; t++) {
        if (names[t] == NULL && outline->types[t].site != NULL) {
            names[t] = take(candidates, count, &outline->types[t], how);
        }
    }
}

/* For each of the outline's types, a known name or NULL. `known` is in order of name. */
static const char **match(const sc_outline *outline, const pb_known_type *known, size_t count) {
    bool *taken = sc_alloc(count, sizeof *taken);
    candidate *candidates = sc_alloc(count, sizeof *candidates);
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        if (by_name(&known[first], &known[i]) != 0) {
            first = i;
        }
        candidates[i] = (candidate){.type = known[i], .taken = &taken[first]};
    }
    const char **names = sc_alloc(outline->type_count, sizeof *names);
    for (size_t i = 0; i < SC_COUNT(searches); i++) {
        search_once(outline, candidates, count, searches[i], names);
    }
    free(candidates);
    free(taken);
    return names;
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
