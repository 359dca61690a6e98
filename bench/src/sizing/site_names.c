#include "sizing/site_names.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_CLASS_BYTES = 16
};

/* From the surest to the weakest. The last finds a site whose line a rebuild has moved. */
typedef enum likeness {
    SITE_AND_SIZE,
    SITE_AND_CLASS,
    NAME_AND_SIZE,
    LIKENESS_COUNT
} likeness;

typedef struct candidate {
    pb_known_type type;
    bool *taken; /* shared by all of one name */
} candidate;

static uint64_t class_of(uint32_t size) {
    uint64_t bytes = SMALLEST_CLASS_BYTES;
    while (bytes < size) {
        bytes *= 2;
    }
    return bytes;
}

static int compare(const pb_known_type *a, const pb_known_type *b, likeness by) {
    const int order = by == NAME_AND_SIZE ? strcmp(a->name, b->name)
                                          : strcmp(a->site ? a->site : "", b->site ? b->site : "");
    const uint64_t left = by == SITE_AND_CLASS ? class_of(a->size) : a->size;
    const uint64_t right = by == SITE_AND_CLASS ? class_of(b->size) : b->size;
    return order != 0 ? order : (left > right) - (left < right);
}

static int by_likeness(const void *left, const void *right, void *by) {
    const pb_known_type *a = &((const candidate *)left)->type;
    const pb_known_type *b = &((const candidate *)right)->type;
    const int order = compare(a, b, *(likeness *)by);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const pb_known_type *)left)->name, ((const pb_known_type *)right)->name);
}

/* The name of the first like candidate that is still free, or NULL. */
static const char *take(const candidate *sorted, size_t count, const sc_type *type, likeness by) {
    const pb_known_type wanted = {type->name, type->site, type->size};
    size_t at = 0;
    for (size_t end = count; at < end;) {
        const size_t middle = at + (end - at) / 2;
        if (compare(&sorted[middle].type, &wanted, by) < 0) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; at < count && compare(&sorted[at].type, &wanted, by) == 0; at++) {
        if (!*sorted[at].taken) {
            *sorted[at].taken = true;
            return sorted[at].type.name;
        }
    }
    return NULL;
}

/* For each of the trace's types, a known name or NULL. `known` is in order of name. */
static const char **match(const sc_outline *trace, const pb_known_type *known, size_t count) {
    bool *taken = sc_alloc(count, sizeof *taken);
    candidate *candidates = sc_alloc(count, sizeof *candidates);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = by_name(&known[first], &known[i]) == 0 ? first : i;
        candidates[i] = (candidate){known[i], &taken[first]};
    }
    const char **names = sc_alloc((size_t)trace->type_count + 1, sizeof *names);
    for (likeness by = SITE_AND_SIZE; by < LIKENESS_COUNT; by++) {
        qsort_r(candidates, count, sizeof *candidates, by_likeness, &by);
        for (uint32_t t = 0; t < trace->type_count; t++) {
            if (names[t] == NULL && trace->types[t].site != NULL) {
                names[t] = take(candidates, count, &trace->types[t], by);
            }
        }
    }
    free(candidates);
    free(taken);
    return names;
}

void pb_adopt_site_names(sc_outline *trace, pb_known_type *known, size_t count) {
    bool has_sites = false;
    for (size_t i = 0; i < count; i++) {
        has_sites |= known[i].site != NULL && known[i].site[0] != '\0';
    }
    if (!has_sites) {
        return;
    }
    qsort(known, count, sizeof *known, by_name);
    const char **names = match(trace, known, count);
    for (uint32_t t = 0; t < trace->type_count; t++) {
        sc_type *type = &trace->types[t];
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
