#include "profile/calls.h"

#include "analysis/order.h"
#include "profile/top_list.h"
#include "profile/units.h"

#include <stdlib.h>
#include <string.h>

/* One stack's places, the site first. */
typedef struct path {
    const pb_stack_use *stack;
    uint32_t site; /* the profile's */
    size_t start, length;
} path;

typedef struct paths {
    rp_profile *profile;
    path *items;
    size_t count;
    uint32_t *places;
    size_t place_count;
} paths;

static void gather(const pb_model *model, const uint32_t *ranks, pb_place_copier *copier,
                   paths *all) {
    static const char *const missing_names[] = {
        [SC_CALLS_CUT] = "(deeper than --depth)", [SC_CALLS_LOST] = "(callers unknown)"};
    uint32_t missing[] = {RP_NO_INDEX, RP_NO_INDEX, RP_NO_INDEX}; /* stand for the other callers */
    for (uint32_t origin = 0; origin < model->stack_count; origin++) {
        const pb_stack_use *stack = &model->stacks[origin];
        if (stack->all.allocations == 0 && stack->all.allocator_ns == 0) {
            continue;
        }
        uint32_t calls[SC_MAX_CALLS];
        sc_calls_end end = SC_CALLS_WHOLE;
        const size_t length = sc_game_calls(model->game, origin, calls, &end);
        const bool is_cut = end != SC_CALLS_WHOLE;
        SC_APPEND(all->items, all->count) =
            (path){stack, ranks[stack->site], all->place_count, length + is_cut};
        for (size_t i = 0; i < length; i++) {
            const uint32_t place = pb_copy_place(copier, calls[i]);
            SC_APPEND(all->places, all->place_count) = place;
        }
        if (is_cut && missing[end] == RP_NO_INDEX) {
            missing[end] = pb_add_named_place(all->profile, missing_names[end]);
        }
        if (is_cut) {
            SC_APPEND(all->places, all->place_count) = missing[end];
        }
    }
}

static uint32_t caller_of(const paths *all, const path *calls) {
    return calls->length > 1 ? all->places[calls->start + 1] : RP_NO_INDEX;
}

static int by_site_and_caller(const void *left, const void *right, void *all) {
    const path *a = left;
    const path *b = right;
    return pb_then(pb_rising(a->site, b->site), pb_rising(caller_of(all, a), caller_of(all, b)));
}

static int most_frequent_first(const void *left, const void *right) {
    return pb_rising(((const rp_site_caller *)right)->allocations,
                     ((const rp_site_caller *)left)->allocations);
}

static void find_callers(paths *all) {
    qsort_r(all->items, all->count, sizeof(path), by_site_and_caller, all);
    for (size_t next = 0; next < all->count;) {
        const path *first = &all->items[next];
        rp_site *site = &all->profile->sites[first->site];
        rp_site_caller caller = {.place = caller_of(all, first)};
        while (next < all->count && by_site_and_caller(first, &all->items[next], all) == 0) {
            const pb_stack_use *stack = all->items[next].stack;
            caller.allocations +=
                site->play.allocations > 0 ? stack->play.allocations : stack->all.allocations;
            next++;
        }
        if (caller.place != RP_NO_INDEX && caller.allocations > 0) {
            site->caller_count = (uint32_t)pb_offer(PB_TOP_LIST(site->callers, most_frequent_first),
                                                    site->caller_count, &caller);
        }
    }
}

static int by_function(const void *left, const void *right, void *context) {
    const sc_place *a = (const sc_place *)context + *(const uint32_t *)left;
    const sc_place *b = (const sc_place *)context + *(const uint32_t *)right;
    return pb_then(pb_then(strcmp(a->name, b->name), strcmp(a->module, b->module)),
                   strcmp(a->file, b->file));
}

/* Replaces each place on the paths by one place of its function. */
static void merge_functions(paths *all) {
    const rp_profile *profile = all->profile;
    uint32_t *order = pb_order_places(profile, by_function);
    uint32_t *merged = sc_alloc(profile->place_count, sizeof *merged);
    size_t first = 0;
    for (size_t i = 0; i < profile->place_count; i++) {
        if (by_function(&order[first], &order[i], profile->places) != 0) {
            first = i;
        }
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
static uint32_t function_at(const level *at, const path *calls) {
    if (at->depth >= calls->length) {
        return RP_NO_INDEX;
    }
    return at->all->places[calls->start + calls->length - 1 - at->depth];
}

static int by_function_at(const void *left, const void *right, void *at) {
    return pb_rising(function_at(at, left), function_at(at, right));
}

/* The paths that pass through one function at one depth. */
typedef struct branch {
    uint32_t function;
    path *paths;
    size_t count;
    pb_heap_use all, play;
    uint64_t self_allocations;
} branch;

static int busiest_first(const void *left, const void *right) {
    const branch *a = left;
    const branch *b = right;
    return pb_then(pb_rising(b->all.allocations, a->all.allocations),
                   pb_rising(a->function, b->function));
}

/* Sorts the paths into their branches, which the caller frees. */
static branch *find_branches(level at, path *through, size_t count, size_t *branch_count) {
    branch *branches = NULL;
    size_t found = 0;
    qsort_r(through, count, sizeof *through, by_function_at, &at);
    for (size_t i = 0; i < count && function_at(&at, &through[i]) != RP_NO_INDEX; i++) {
        const uint32_t function = function_at(&at, &through[i]);
        if (found == 0 || branches[found - 1].function != function) {
            SC_APPEND(branches, found) = (branch){.function = function, .paths = &through[i]};
        }
        branch *last = &branches[found - 1];
        last->count++;
        pb_use_add(&last->all, &through[i].stack->all);
        pb_use_add(&last->play, &through[i].stack->play);
        if (through[i].length == at.depth + 1) {
            last->self_allocations += through[i].stack->all.allocations;
        }
    }
    *branch_count = found;
    return branches;
}

/* Adds the nodes below `parent`, through which all these paths pass. */
static void add_children(level at, uint32_t parent, path *through, size_t count) {
    rp_profile *profile = at.all->profile;
    size_t branch_count = 0;
    branch *branches = find_branches(at, through, count, &branch_count);
    if (branch_count == 0) {
        return;
    }
    qsort(branches, branch_count, sizeof *branches, busiest_first);
    for (const branch *next = branches; next < branches + branch_count; next++) {
        const uint32_t node = (uint32_t)profile->call_count;
        SC_APPEND(profile->calls, profile->call_count) =
            (rp_call_node){.place = next->function,
                           .parent = parent,
                           .depth = at.depth,
                           .all = pb_reported_use(profile->timed, &next->all),
                           .play = pb_reported_use(profile->timed, &next->play),
                           .self_allocations = next->self_allocations};
        add_children((level){at.all, at.depth + 1}, node, next->paths, next->count);
    }
    free(branches);
}

void pb_trace_calls(const pb_model *model, const uint32_t *ranks, pb_place_copier *places,
                    rp_profile *profile) {
    paths all = {.profile = profile};
    gather(model, ranks, places, &all);
    if (all.count > 0) {
        find_callers(&all);
        merge_functions(&all);
        add_children((level){&all, 0}, RP_NO_INDEX, all.items, all.count);
    }
    free(all.items);
    free(all.places);
}
