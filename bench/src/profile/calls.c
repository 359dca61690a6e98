/* Who calls each site: its most frequent callers, and the tree of all calls. */
#include "profile/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One origin's places, the site first. */
typedef struct path {
    const pb_origin *origin;
    size_t start, length;
} path;

typedef struct paths {
    rp_profile *profile;
    path *items;
    size_t count;
    uint32_t *places;
    size_t place_count;
} paths;

static void gather(pb_tally *tally, paths *all) {
    rp_profile *profile = tally->profile;
    uint32_t beyond = RP_NO_INDEX; /* stands for the callers that the recorder's depth left out */
    for (uint32_t index = 0; index < tally->facts->origin_count; index++) {
        const pb_origin *origin = &tally->origins[index];
        if (origin->all.allocations == 0 && !(origin->all.allocator_us > 0)) {
            continue;
        }
        uint32_t calls[SC_MAX_CALLS];
        bool cut;
        const size_t length = sc_game_calls(tally->game, index, calls, &cut);
        SC_APPEND(all->items, all->count) = (path){origin, all->place_count, length + cut};
        for (size_t i = 0; i < length; i++) {
            const uint32_t place = pb_tally_place(tally, calls[i]);
            SC_APPEND(all->places, all->place_count) = place;
        }
        if (cut && beyond == RP_NO_INDEX) {
            beyond = (uint32_t)profile->place_count;
            SC_APPEND(profile->places, profile->place_count) = (sc_place){
                sc_copy_text("(deeper than --depth)"), sc_copy_text("(deeper than --depth)"),
                sc_copy_text(""), sc_copy_text(""), .has_function = true};
        }
        if (cut) {
            SC_APPEND(all->places, all->place_count) = beyond;
        }
    }
}

static uint32_t caller_of(const paths *all, const path *own) {
    return own->length > 1 ? all->places[own->start + 1] : RP_NO_INDEX;
}

static int by_site_and_caller(const void *left, const void *right, void *all) {
    const path *a = left;
    const path *b = right;
    const uint64_t first = (uint64_t)a->origin->site << 32 | caller_of(all, a);
    const uint64_t second = (uint64_t)b->origin->site << 32 | caller_of(all, b);
    return (first > second) - (first < second);
}

static void find_callers(paths *all) {
    qsort_r(all->items, all->count, sizeof(path), by_site_and_caller, all);
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        rp_site *site = &all->profile->sites[all->items[first].origin->site];
        rp_site_caller caller = {caller_of(all, &all->items[first]), 0};
        for (;
             end < all->count && by_site_and_caller(&all->items[first], &all->items[end], all) == 0;
             end++) {
            caller.allocations += all->items[end].origin->all.allocations;
        }
        if (caller.place != RP_NO_INDEX && caller.allocations > 0) {
            PB_KEEP_MOST(site->callers, site->caller_count, caller, allocations);
        }
    }
}

static int by_function(const void *left, const void *right, void *context) {
    const sc_place *a = (const sc_place *)context + *(const uint32_t *)left;
    const sc_place *b = (const sc_place *)context + *(const uint32_t *)right;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : strcmp(a->module, b->module);
}

/* Replaces each place on the paths by one place of its function. */
static void merge_functions(paths *all) {
    const rp_profile *profile = all->profile;
    uint32_t *order = sc_alloc(profile->place_count, sizeof *order);
    uint32_t *merged = sc_alloc(profile->place_count, sizeof *merged);
    for (uint32_t i = 0; i < profile->place_count; i++) {
        order[i] = i;
    }
    qsort_r(order, profile->place_count, sizeof *order, by_function, profile->places);
    for (size_t i = 0, first = 0; i < profile->place_count; i++) {
        first = by_function(&order[first], &order[i], profile->places) == 0 ? first : i;
        merged[order[i]] = order[first];
    }
    for (size_t i = 0; i < all->place_count; i++) {
        all->places[i] = merged[all->places[i]];
    }
    free(order);
    free(merged);
}

typedef struct level {
    paths *all;
    uint32_t depth;
} level;

/* RP_NO_INDEX for a path that ends above this depth. */
static uint32_t function_at(const level *at, const path *own) {
    return at->depth < own->length ? at->all->places[own->start + own->length - 1 - at->depth]
                                   : RP_NO_INDEX;
}

static int by_function_at(const void *left, const void *right, void *at) {
    const uint32_t a = function_at(at, left);
    const uint32_t b = function_at(at, right);
    return (a > b) - (a < b);
}

typedef struct branch {
    rp_call_node node;
    path *paths;
    size_t count;
} branch;

static int busiest_first(const void *left, const void *right) {
    const rp_call_node *a = &((const branch *)left)->node;
    const rp_call_node *b = &((const branch *)right)->node;
    if (a->all.allocations != b->all.allocations) {
        return a->all.allocations > b->all.allocations ? -1 : 1;
    }
    return (a->place > b->place) - (a->place < b->place);
}

/* Adds the nodes below `parent`, through which all these paths pass. */
static void add_children(level at, uint32_t parent, path *own, size_t count) {
    rp_profile *profile = at.all->profile;
    const rp_heap_use none = {.allocator_us = profile->timed ? 0 : NAN};
    branch *branches = NULL;
    size_t branch_count = 0;
    qsort_r(own, count, sizeof *own, by_function_at, &at);
    for (size_t i = 0; i < count && function_at(&at, &own[i]) != RP_NO_INDEX; i++) {
        if (branch_count == 0 || by_function_at(&own[i - 1], &own[i], &at) != 0) {
            SC_APPEND(branches, branch_count) =
                (branch){{function_at(&at, &own[i]), parent, at.depth, none, none, 0}, &own[i], 0};
        }
        branch *last = &branches[branch_count - 1];
        last->count++;
        pb_use_add(&last->node.all, own[i].origin->all);
        pb_use_add(&last->node.play, own[i].origin->play);
        last->node.own_allocations +=
            own[i].length == at.depth + 1 ? own[i].origin->all.allocations : 0;
    }
    if (branch_count > 0) {
        qsort(branches, branch_count, sizeof *branches, busiest_first);
    }
    for (size_t i = 0; i < branch_count; i++) {
        SC_APPEND(profile->calls, profile->call_count) = branches[i].node;
        add_children((level){at.all, at.depth + 1}, (uint32_t)profile->call_count - 1,
                     branches[i].paths, branches[i].count);
    }
    free(branches);
}

void pb_trace_calls(pb_tally *tally) {
    paths all = {.profile = tally->profile};
    gather(tally, &all);
    if (all.count > 0) {
        find_callers(&all);
        merge_functions(&all);
        add_children((level){&all, 0}, RP_NO_INDEX, all.items, all.count);
    }
    free(all.items);
    free(all.places);
}
