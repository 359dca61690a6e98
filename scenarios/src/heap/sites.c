/* A stripped engine's wrappers have no names, so they are told by their use: a wrapper asks for
 * many sizes, and it is its callers that choose them. A function that makes one kind of object asks
 * for one size however many callers it has, and so is never walked past. */
#include "heap/sites.h"

#include <stdlib.h>

enum {
    MAX_STEPS = 128,
    /* A wrapper may be called only by another, which then shows the many callers. */
    MAX_SOLE_CALLERS = 3,
    /* A place with this many callers and sizes serves others, whatever each of them asks for. */
    MANY = 8
};

/* A request, and how far its stack has been walked. */
typedef struct walker {
    uint32_t request;
    uint32_t bytes;
    uint32_t stack;
    uint32_t source;
    uint32_t place; /* SC_PLACE_UNKNOWN past the end of the stack */
} walker;

typedef struct site_search {
    sc_places *places;
    sc_request_use *uses;
} site_search;

static void look(sc_places *places, walker *w) {
    w->place = w->stack == SC_HEAP_NONE
                   ? SC_PLACE_UNKNOWN
                   : sc_place_at(places, places->heap->stacks[w->stack].location, w->source);
}

static int by_place_and_bytes(const void *left, const void *right) {
    const walker *a = left;
    const walker *b = right;
    if (a->place != b->place) {
        return a->place < b->place ? -1 : 1;
    }
    return (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

static void step_to_callers(sc_places *places, walker *walkers, size_t count) {
    const sc_heap *heap = places->heap;
    for (walker *w = walkers; w < walkers + count; w++) {
        const sc_heap_stack *stack = &heap->stacks[w->stack];
        if (++w->source >= heap->locations[stack->location].source_count) {
            w->stack = stack->caller;
            w->source = 0;
        }
        look(places, w);
    }
    qsort(walkers, count, sizeof *walkers, by_place_and_bytes);
}

static size_t count_at_first_place(const walker *walkers, size_t count) {
    size_t same = 1;
    while (same < count && walkers[same].place == walkers[0].place) {
        same++;
    }
    return same;
}

static size_t count_sizes(const walker *walkers, size_t count) {
    size_t sizes = 1;
    for (size_t i = 1; i < count; i++) {
        sizes += walkers[i].bytes != walkers[i - 1].bytes;
    }
    return sizes;
}

static bool callers_choose_sizes(const walker *walkers, size_t count, bool many_sizes) {
    size_t callers = 0;
    size_t with_one_size = 0;
    uint32_t last_bytes = 0;
    bool sizes_differ = false;
    for (size_t at = 0, same; at < count; at += same) {
        same = count_at_first_place(walkers + at, count - at);
        if (walkers[at].place == SC_PLACE_UNKNOWN) {
            continue;
        }
        callers++;
        if (walkers[at].bytes == walkers[at + same - 1].bytes) {
            sizes_differ |= with_one_size++ > 0 && walkers[at].bytes != last_bytes;
            last_bytes = walkers[at].bytes;
        }
    }
    return (sizes_differ && 2 * with_one_size >= callers) || (many_sizes && callers >= MANY);
}

/* The walkers are at one place, in order of size. Gives true with all of them at the callers of a
 * wrapper, and false if the place is a site. */
static bool walk_past_wrapper(sc_places *places, walker *walkers, size_t count) {
    if (places->items[walkers[0].place].is_wrapper) {
        step_to_callers(places, walkers, count);
        return true;
    }
    size_t sizes = count_sizes(walkers, count);
    for (size_t sole = 0; sizes > 1 && sole <= MAX_SOLE_CALLERS; sole++) {
        step_to_callers(places, walkers, count);
        if (walkers[0].place != walkers[count - 1].place) {
            return callers_choose_sizes(walkers, count, sole == 0 && sizes >= MANY);
        }
        if (walkers[0].place == SC_PLACE_UNKNOWN) {
            break;
        }
    }
    return false;
}

/* The walkers are in order of place and size. `callee` is the site of a stack that has ended. */
static void assign_sites(const site_search *search, walker *walkers, size_t count, uint32_t callee,
                         unsigned steps) {
    for (size_t at = 0, same; at < count; at += same) {
        same = count_at_first_place(walkers + at, count - at);
        uint32_t place = walkers[at].place;
        if (place != SC_PLACE_UNKNOWN && steps < MAX_STEPS &&
            walk_past_wrapper(search->places, walkers + at, same)) {
            assign_sites(search, walkers + at, same, place, steps + 1);
            continue;
        }
        for (size_t i = at; i < at + same; i++) {
            search->uses[walkers[i].request].site = place != SC_PLACE_UNKNOWN ? place : callee;
        }
    }
}

bool sc_find_sites(sc_places *places, sc_request_use *uses) {
    const sc_heap *heap = places->heap;
    walker *walkers = calloc(heap->request_count + 1, sizeof *walkers);
    if (walkers == NULL) {
        return false;
    }
    size_t count = 0;
    for (uint32_t request = 0; request < heap->request_count; request++) {
        if (uses[request].count > 0) {
            walkers[count] = (walker){.request = request,
                                      .bytes = heap->requests[request].bytes,
                                      .stack = heap->requests[request].stack};
            look(places, &walkers[count++]);
        }
    }
    qsort(walkers, count, sizeof *walkers, by_place_and_bytes);
    assign_sites(&(site_search){places, uses}, walkers, count, SC_PLACE_UNKNOWN, 0);
    free(walkers);
    return !places->failed;
}
