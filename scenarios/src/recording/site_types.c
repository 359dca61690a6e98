/* Groups each site's sizes into classes, and names the resulting types. */
#include "recording/sites.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FEW_SIZES = 4,    /* a site with no more than this keeps each as a type */
    COMMON_SHARE = 4, /* and so does a size with a quarter of a site's allocations */
    SMALLEST_CLASS_BYTES = 16,
    MAX_CLASSES = 32 /* of one site: the powers of two and the common sizes */
};

typedef struct site_tally {
    uint64_t allocations;
    uint32_t rank; /* by allocations */
} site_tally;

typedef struct size_class {
    uint32_t site;
    uint32_t bytes; /* the largest that was asked for */
    uint64_t allocations;
    uint32_t type;
} size_class;

typedef struct request_use {
    uint64_t count;
    uint32_t site;
    uint32_t type; /* the index of its class */
} request_use;

typedef struct grouping {
    const sc_places *places;
    const sc_heap *heap;
    request_use *uses;
    site_tally *sites;
    uint32_t *order; /* of sites, then requests, then classes */
    size_class *classes;
    uint32_t class_count;
} grouping;

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_site_allocations(const void *left, const void *right, void *context) {
    const site_tally *sites = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = compare(sites[b].allocations, sites[a].allocations);
    return order != 0 ? order : compare(a, b);
}

static void rank_sites(grouping *g) {
    for (size_t request = 0; request < g->heap->request_count; request++) {
        g->sites[g->uses[request].site].allocations += g->uses[request].count;
    }
    for (uint32_t site = 0; site < g->places->count; site++) {
        g->order[site] = site;
    }
    qsort_r(g->order, g->places->count, sizeof *g->order, by_site_allocations, g->sites);
    for (uint32_t rank = 0; rank < g->places->count; rank++) {
        g->sites[g->order[rank]].rank = rank;
    }
    g->sites[SC_PLACE_UNKNOWN].rank = UINT32_MAX;
}

static int by_rank_and_bytes(const void *left, const void *right, void *context) {
    const grouping *g = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = compare(g->sites[g->uses[a].site].rank, g->sites[g->uses[b].site].rank);
    return order != 0 ? order : compare(g->heap->requests[a].bytes, g->heap->requests[b].bytes);
}

/* `requests` are one site's, in order of size. */
static void add_classes(grouping *g, const uint32_t *requests, size_t count) {
    const sc_request *all = g->heap->requests;
    uint32_t site = g->uses[requests[0]].site;
    size_t sizes = 1;
    for (size_t i = 1; i < count; i++) {
        sizes += all[requests[i]].bytes != all[requests[i - 1]].bytes;
    }
    uint32_t shared = 0; /* the class of the uncommon sizes up to shared_bytes */
    uint32_t shared_bytes = 0;
    for (size_t at = 0, end = 0; at < count; at = end) {
        uint32_t bytes = all[requests[at]].bytes;
        uint64_t allocations = 0;
        for (; end < count && all[requests[end]].bytes == bytes; end++) {
            allocations += g->uses[requests[end]].count;
        }
        uint32_t group = shared;
        if (sizes <= FEW_SIZES || allocations * COMMON_SHARE >= g->sites[site].allocations) {
            group = g->class_count++;
        } else if (bytes > shared_bytes) {
            group = shared = g->class_count++;
            for (shared_bytes = SMALLEST_CLASS_BYTES; shared_bytes < bytes;) {
                shared_bytes *= 2;
            }
        }
        g->classes[group].site = site;
        g->classes[group].bytes = bytes;
        g->classes[group].allocations += allocations;
        for (size_t i = at; i < end; i++) {
            g->uses[requests[i]].type = group;
        }
    }
}

/* The busiest sites come first, so those that the limit on types merges are the rarest. */
static void classify(grouping *g) {
    size_t count = 0;
    for (uint32_t request = 0; request < g->heap->request_count; request++) {
        if (g->uses[request].count > 0) {
            g->order[count++] = request;
        }
    }
    qsort_r(g->order, count, sizeof *g->order, by_rank_and_bytes, g);
    for (size_t at = 0, end = 0; at < count; at = end) {
        if (g->class_count + 2 * MAX_CLASSES > SC_MAX_TYPES) {
            g->sites[SC_PLACE_UNKNOWN].allocations = 0;
            for (size_t i = at; i < count; i++) {
                g->uses[g->order[i]].site = SC_PLACE_UNKNOWN;
                g->sites[SC_PLACE_UNKNOWN].allocations += g->uses[g->order[i]].count;
            }
            qsort_r(g->order + at, count - at, sizeof *g->order, by_rank_and_bytes, g);
        }
        while (end < count && g->uses[g->order[end]].site == g->uses[g->order[at]].site) {
            end++;
        }
        add_classes(g, g->order + at, end - at);
    }
}

static int by_class_allocations(const void *left, const void *right, void *context) {
    const size_class *classes = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = compare(classes[b].allocations, classes[a].allocations);
    return order != 0 ? order : compare(a, b);
}

/* The busiest type of a function has its plain name, which so stays the same from one recording to
 * the next. Others add their size, and then their index. */
static uint32_t add_type(const grouping *g, const size_class *group, sc_builder *builder) {
    const sc_place *place = &g->places->items[group->site];
    char name[200];
    uint32_t other;
    snprintf(name, sizeof name, "%s", place->name);
    if (sc_builder_find_type(builder, name, &other)) {
        snprintf(name, sizeof name, "%s/%" PRIu32, place->name, group->bytes);
    }
    if (sc_builder_find_type(builder, name, &other)) {
        snprintf(name, sizeof name, "%s/%" PRIu32 "#%" PRIu32, place->name, group->bytes,
                 sc_builder_outline(builder)->type_count);
    }
    return sc_builder_add_type(builder, &(sc_type){.name = name,
                                                   .site = place->site,
                                                   .size = group->bytes,
                                                   .is_system = place->is_system,
                                                   .origin = SC_ORIGIN_CALL_SITE});
}

static void add_types(grouping *g, uint32_t *types, sc_builder *builder) {
    for (uint32_t group = 0; group < g->class_count; group++) {
        g->order[group] = group;
    }
    qsort_r(g->order, g->class_count, sizeof *g->order, by_class_allocations, g->classes);
    for (uint32_t i = 0; i < g->class_count; i++) {
        size_class *group = &g->classes[g->order[i]];
        group->type = add_type(g, group, builder);
    }
    for (size_t request = 0; request < g->heap->request_count; request++) {
        types[request] = g->classes[g->uses[request].type].type;
    }
}

bool sc_add_site_types(const sc_places *places, const uint32_t *sites, uint32_t *types,
                       sc_builder *builder) {
    grouping g = {.places = places, .heap = places->heap};
    g.uses = calloc(g.heap->request_count + 1, sizeof *g.uses);
    g.sites = calloc(places->count, sizeof *g.sites);
    g.order = calloc(places->count + g.heap->request_count, sizeof *g.order);
    g.classes = calloc(SC_MAX_TYPES, sizeof *g.classes);
    bool has_memory = g.uses != NULL && g.sites != NULL && g.order != NULL && g.classes != NULL;
    if (has_memory) {
        for (size_t i = 0; i < g.heap->request_count; i++) {
            g.uses[i] = (request_use){g.heap->allocations[i], sites[g.heap->requests[i].origin], 0};
        }
        rank_sites(&g);
        classify(&g);
        add_types(&g, types, builder);
    }
    free(g.uses);
    free(g.sites);
    free(g.order);
    free(g.classes);
    return has_memory;
}
