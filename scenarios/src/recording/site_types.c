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

typedef struct site_use {
    uint64_t allocations;
    uint32_t rank; /* by allocations */
} site_use;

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
    site_use *sites;
    uint32_t *order; /* of sites, then requests, then classes */
    size_class *classes;
    uint32_t class_count;
} grouping;

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_site_allocations(const void *left, const void *right, void *context) {
    const site_use *sites = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = compare(sites[b].allocations, sites[a].allocations);
    return order != 0 ? order : compare(a, b);
}

static void rank_sites(grouping *groups) {
    for (size_t request = 0; request < groups->heap->request_count; request++) {
        groups->sites[groups->uses[request].site].allocations += groups->uses[request].count;
    }
    for (uint32_t site = 0; site < groups->places->count; site++) {
        groups->order[site] = site;
    }
    qsort_r(groups->order, groups->places->count, sizeof *groups->order, by_site_allocations,
            groups->sites);
    for (uint32_t rank = 0; rank < groups->places->count; rank++) {
        groups->sites[groups->order[rank]].rank = rank;
    }
    groups->sites[SC_PLACE_UNKNOWN].rank = UINT32_MAX;
}

static int by_rank_and_bytes(const void *left, const void *right, void *context) {
    const grouping *groups = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order =
        compare(groups->sites[groups->uses[a].site].rank, groups->sites[groups->uses[b].site].rank);
    return order != 0 ? order
                      : compare(groups->heap->requests[a].bytes, groups->heap->requests[b].bytes);
}

/* `requests` are one site's, in order of size. */
static void add_classes(grouping *groups, const uint32_t *requests, size_t count) {
    const sc_request *all = groups->heap->requests;
    uint32_t site = groups->uses[requests[0]].site;
    size_t sizes = 1;
    for (size_t i = 1; i < count; i++) {
        sizes += all[requests[i]].bytes != all[requests[i - 1]].bytes;
    }
    uint32_t shared = 0; /* the class of the uncommon sizes up to shared_bytes */
    uint32_t shared_bytes = 0;
    for (size_t at = 0, end = 0; at < count; at = end) {
        uint32_t bytes = (uint32_t)all[requests[at]].bytes;
        uint64_t allocations = 0;
        for (; end < count && all[requests[end]].bytes == bytes; end++) {
            allocations += groups->uses[requests[end]].count;
        }
        uint32_t group = shared;
        if (sizes <= FEW_SIZES || allocations * COMMON_SHARE >= groups->sites[site].allocations) {
            group = groups->class_count++;
        } else if (bytes > shared_bytes) {
            group = groups->class_count++;
            shared = group;
            for (shared_bytes = SMALLEST_CLASS_BYTES; shared_bytes < bytes;) {
                shared_bytes *= 2;
            }
        }
        groups->classes[group].site = site;
        groups->classes[group].bytes = bytes;
        groups->classes[group].allocations += allocations;
        for (size_t i = at; i < end; i++) {
            groups->uses[requests[i]].type = group;
        }
    }
}

/* The busiest sites come first, so those that the limit on types merges are the rarest. */
static void classify(grouping *groups) {
    size_t count = 0;
    for (uint32_t request = 0; request < groups->heap->request_count; request++) {
        if (groups->uses[request].count > 0) {
            groups->order[count++] = request;
        }
    }
    qsort_r(groups->order, count, sizeof *groups->order, by_rank_and_bytes, groups);
    for (size_t at = 0, end = 0; at < count; at = end) {
        if (groups->class_count + 2 * MAX_CLASSES > SC_MAX_TYPES) {
            groups->sites[SC_PLACE_UNKNOWN].allocations = 0;
            for (size_t i = at; i < count; i++) {
                groups->uses[groups->order[i]].site = SC_PLACE_UNKNOWN;
                groups->sites[SC_PLACE_UNKNOWN].allocations += groups->uses[groups->order[i]].count;
            }
            qsort_r(groups->order + at, count - at, sizeof *groups->order, by_rank_and_bytes,
                    groups);
        }
        while (end < count &&
               groups->uses[groups->order[end]].site == groups->uses[groups->order[at]].site) {
            end++;
        }
        add_classes(groups, groups->order + at, end - at);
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
static uint32_t add_type(const grouping *groups, const size_class *group, sc_builder *builder) {
    const sc_place *place = &groups->places->items[group->site];
    const bool is_managed = place->form != SC_FORM_NONE;
    char name[200];
    uint32_t other;
    snprintf(name, sizeof name, "%.120s", place->brief);
    if (sc_builder_find_type(builder, name, &other)) {
        snprintf(name, sizeof name, "%.120s/%" PRIu32, place->brief, group->bytes);
    }
    if (sc_builder_find_type(builder, name, &other)) {
        snprintf(name, sizeof name, "%.120s/%" PRIu32 "#%" PRIu32, place->brief, group->bytes,
                 sc_builder_outline(builder)->type_count);
    }
    return sc_builder_add_type(
        builder, &(sc_type){.name = name,
                            .site = place->site,
                            .size = group->bytes,
                            .is_system = place->is_system,
                            .is_managed = is_managed,
                            .lacks_lifetimes = is_managed && !groups->heap->is_sizing_run,
                            .origin = SC_ORIGIN_CALL_SITE});
}

static uint32_t *add_types(grouping *groups, sc_builder *builder) {
    for (uint32_t group = 0; group < groups->class_count; group++) {
        groups->order[group] = group;
    }
    qsort_r(groups->order, groups->class_count, sizeof *groups->order, by_class_allocations,
            groups->classes);
    for (uint32_t i = 0; i < groups->class_count; i++) {
        size_class *group = &groups->classes[groups->order[i]];
        group->type = add_type(groups, group, builder);
    }
    uint32_t *types = sc_alloc(groups->heap->request_count, sizeof *types);
    for (size_t request = 0; request < groups->heap->request_count; request++) {
        const request_use *use = &groups->uses[request];
        types[request] = use->count > 0 ? groups->classes[use->type].type : SC_NO_TYPE;
    }
    return types;
}

uint32_t *sc_add_site_types(const sc_places *places, const uint32_t *sites, sc_builder *builder) {
    grouping groups = {.places = places, .heap = places->heap};
    groups.uses = sc_alloc(groups.heap->request_count, sizeof *groups.uses);
    groups.sites = sc_alloc(places->count, sizeof *groups.sites);
    groups.order = sc_alloc(places->count + groups.heap->request_count, sizeof *groups.order);
    groups.classes = sc_alloc(SC_MAX_TYPES, sizeof *groups.classes);
    for (size_t i = 0; i < groups.heap->request_count; i++) {
        const uint64_t count =
            sc_heap_request_has_type(groups.heap, i) ? groups.heap->allocations[i] : 0;
        groups.uses[i] = (request_use){count, sites[groups.heap->requests[i].origin], 0};
    }
    rank_sites(&groups);
    classify(&groups);
    uint32_t *types = add_types(&groups, builder);
    free(groups.uses);
    free(groups.sites);
    free(groups.order);
    free(groups.classes);
    return types;
}
