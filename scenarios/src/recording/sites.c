/* A stripped engine's wrappers have no names, so they are told by their use: a wrapper asks for
 * many sizes, and it is its callers that choose them. A function that makes one kind of object asks
 * for one size however many callers it has, and so is never walked past. */
#include "recording/sites.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_STEPS = 128,
    /* A wrapper may be called only by a few others, which then show the many callers. */
    MAX_LAYERS = 4,
    /* A place with this many callers and sizes serves others, whatever each of them asks for. */
    MANY = 8
};

/* A request, and how far its stack has been walked. */
typedef struct walker {
    uint32_t origin;
    uint64_t bytes; /* with a reported type above them, which callers choose as well */
    bool in_heap;   /* a reported object, up to the function that reports it */
    uint32_t stack;
    uint32_t source;
    uint32_t depth;
    uint32_t place; /* SC_PLACE_UNKNOWN past the end of the stack */
} walker;

typedef struct site_search {
    sc_places *places;
    uint32_t *sites;
    walker *scouts; /* room for a copy of all the walkers */
} site_search;

static void look(sc_places *places, walker *w) {
    if (w->depth == places->depth || !sc_is_known_call(places->heap, w->stack)) {
        w->stack = SC_HEAP_NONE;
    }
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

static void step_to_caller(sc_places *places, walker *w) {
    if (w->stack == SC_HEAP_NONE) {
        return;
    }
    const sc_heap_stack *stack = &places->heap->stacks[w->stack];
    w->in_heap = w->in_heap && places->items[w->place].is_wrapper;
    w->source++;
    if (w->source >= places->heap->locations[stack->location].source_count) {
        w->stack = stack->caller;
        w->source = 0;
        w->depth++;
    }
    look(places, w);
}

static void step_to_callers(sc_places *places, walker *walkers, size_t count) {
    for (walker *w = walkers; w < walkers + count; w++) {
        step_to_caller(places, w);
    }
    qsort(walkers, count, sizeof *walkers, by_place_and_bytes);
}

static bool is_gamepool(const sc_place *place) {
    return strncmp(place->function, "gp_", 3) == 0 || strstr(place->file, "include/gamepool/") ||
           strncmp(place->function, "gamepool::", 10) == 0 ||
           strncmp(place->module, "libgamepool", 11) == 0;
}

/* A pool reports from deep inside gamepool, whose static functions have ordinary names. */
static void leave_gamepool(sc_places *places, walker *w) {
    walker scout = *w;
    for (size_t unnamed = 0; scout.stack != SC_HEAP_NONE && unnamed <= MAX_LAYERS;) {
        const sc_place place = places->items[scout.place];
        step_to_caller(places, &scout);
        if (is_gamepool(&place) && scout.stack != SC_HEAP_NONE) {
            *w = scout;
            unnamed = 0;
        } else if (place.line == 0 || strstr(place.file, "pools/src/") != NULL) {
            unnamed++;
        } else {
            break;
        }
    }
}

static bool is_of_pools(const sc_heap *heap, const sc_heap_tag *tag) {
    const sc_heap_kind kind = heap->named_heaps[tag->heap].kind;
    return kind == SC_HEAP_POOLS || kind == SC_HEAP_ROWS;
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

typedef struct callers {
    size_t count;
    bool choose_sizes; /* most ask for one size each, and not all for the same */
} callers;

static callers survey_callers(const walker *walkers, size_t count) {
    size_t found = 0;
    size_t with_one_size = 0;
    uint64_t last_bytes = 0;
    bool sizes_differ = false;
    for (size_t at = 0, same; at < count; at += same) {
        same = count_at_first_place(walkers + at, count - at);
        if (walkers[at].place == SC_PLACE_UNKNOWN) {
            continue;
        }
        found++;
        if (walkers[at].bytes == walkers[at + same - 1].bytes) {
            sizes_differ |= with_one_size > 0 && walkers[at].bytes != last_bytes;
            with_one_size++;
            last_bytes = walkers[at].bytes;
        }
    }
    return (callers){found, sizes_differ && 2 * with_one_size >= found};
}

static bool all_in_heap(const walker *walkers, size_t count) {
    size_t inside = 0;
    while (inside < count && walkers[inside].in_heap) {
        inside++;
    }
    return inside == count;
}

/* The walkers are at one place, in order of size. Gives how many layers of wrappers start there. */
static size_t count_wrapper_layers(const site_search *search, const walker *walkers, size_t count) {
    if (search->places->items[walkers[0].place].is_wrapper) {
        return 1;
    }
    /* Every managed method has a name, and one that makes strings has many sizes of its own. */
    if (sc_is_assembly(search->places->items[walkers[0].place].module)) {
        return 0;
    }
    size_t sizes = count_sizes(walkers, count);
    size_t first_fork = 0;
    walker *scouts = memcpy(search->scouts, walkers, count * sizeof *walkers);
    for (size_t layer = 1; layer <= MAX_LAYERS && sizes >= (first_fork ? MANY : 2); layer++) {
        step_to_callers(search->places, scouts, count);
        callers found = survey_callers(scouts, count);
        if (first_fork == 0 && found.count > 1) {
            first_fork = layer;
        }
        /* A function that reports several sizes or types for several callers is an allocator. */
        if (layer == 1 && found.count > 1 && all_in_heap(walkers, count)) {
            return 1;
        }
        bool many = sizes >= MANY && found.count >= MANY;
        if ((found.choose_sizes && (many || layer == first_fork)) || (many && layer == 1)) {
            return first_fork;
        }
    }
    return 0;
}

/* The walkers are in order of place and size. `callee` is the site of a stack that has ended. */
static void assign_sites(const site_search *search, walker *walkers, size_t count, uint32_t callee,
                         unsigned steps) {
    for (size_t at = 0, same; at < count; at += same) {
        same = count_at_first_place(walkers + at, count - at);
        uint32_t place = walkers[at].place;
        size_t layers = place != SC_PLACE_UNKNOWN && steps < MAX_STEPS
                            ? count_wrapper_layers(search, walkers + at, same)
                            : 0;
        for (size_t layer = 0; layer < layers; layer++) {
            for (size_t i = at; i < at + same; i++) {
                search->places->items[walkers[i].place].is_walked_past = true;
            }
            step_to_callers(search->places, walkers + at, same);
        }
        if (layers > 0) {
            assign_sites(search, walkers + at, same, place, steps + 1);
            continue;
        }
        for (size_t i = at; i < at + same; i++) {
            search->sites[walkers[i].origin] = place != SC_PLACE_UNKNOWN ? place : callee;
        }
    }
}

uint32_t *sc_find_sites(sc_places *places) {
    const sc_heap *heap = places->heap;
    walker *walkers = sc_alloc(2 * heap->request_count, sizeof *walkers);
    uint32_t *sites = sc_alloc(heap->origin_count, sizeof *sites);
    size_t count = 0;
    for (uint32_t request = 0; request < heap->request_count; request++) {
        if (heap->allocations[request] > 0) {
            const uint32_t origin = heap->requests[request].origin;
            const sc_heap_tag *tag = sc_heap_tag_of(heap, origin);
            const uint64_t type = tag != NULL ? tag->type : 0;
            walkers[count] = (walker){
                .origin = origin,
                .bytes = type << SC_HEAP_SIZE_BITS | heap->requests[request].bytes,
                .in_heap = tag != NULL && heap->named_heaps[tag->heap].kind == SC_HEAP_ENGINE,
                .stack = heap->origins[origin].stack};
            look(places, &walkers[count]);
            if (tag != NULL && is_of_pools(heap, tag)) {
                leave_gamepool(places, &walkers[count]);
            }
            count++;
        }
    }
    qsort(walkers, count, sizeof *walkers, by_place_and_bytes);
    assign_sites(&(site_search){places, sites, walkers + count}, walkers, count, SC_PLACE_UNKNOWN,
                 0);
    free(walkers);
    return sites;
}
