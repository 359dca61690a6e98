/* A function that both runs have is itself. The rest are unsettled: a compiler has numbered them,
 * or their folder, file or signature has changed. Their sites are paired one to one, so that
 * namesakes stay apart. */
#include "check/successors.h"

#include "analysis/busier.h"

#include <scenarios/function_name.h>

#include <stdlib.h>
#include <string.h>

typedef enum condition {
    AT_ONE_RATE, /* neither is busier than the other */
    AT_ANY_RATE,
    AS_ANOTHER_LINE /* the new site may be taken: the function has had its lines merged */
} condition;

/* From the surest to the weakest. Pairs at one rate come first, so that namesakes may change
 * places, and one that has risen is left with its own former self. */
static const struct step {
    unsigned likeness;
    condition condition;
} steps[] = {{PB_SAME_SIGNATURE | PB_SAME_FILE | PB_SAME_SIZE, AT_ONE_RATE},
             {PB_SAME_SIGNATURE | PB_SAME_FILE | PB_SAME_SIZE, AT_ANY_RATE},
             {PB_SAME_SIGNATURE | PB_SAME_FILE, AT_ONE_RATE},
             {PB_SAME_NAME | PB_SAME_FILE | PB_SAME_SIZE, AT_ONE_RATE},
             {PB_SAME_SIGNATURE | PB_SAME_SIZE, AT_ONE_RATE},
             {PB_SAME_SIGNATURE, AT_ONE_RATE},
             {PB_SAME_NAME | PB_SAME_SIZE, AT_ONE_RATE},
             {PB_SAME_NAME | PB_SAME_FILE, AT_ONE_RATE},
             {PB_SAME_FILE | PB_SAME_SIZE, AT_ONE_RATE},
             {PB_SAME_SIGNATURE | PB_SAME_FILE, AT_ANY_RATE},
             {PB_SAME_SIGNATURE | PB_SAME_FILE, AS_ANOTHER_LINE},
             {PB_SAME_SIGNATURE | PB_SAME_SIZE, AT_ANY_RATE},
             {PB_SAME_NAME | PB_SAME_SIZE, AT_ANY_RATE},
             {PB_SAME_FILE | PB_SAME_SIZE, AT_ANY_RATE}};

typedef struct run {
    const pb_model *model;
    pb_site_keys unsettled;
    bool *paired;
    pb_site_key *keys; /* as they are to be compared */
} run;

typedef struct pairing {
    run now, before;
    double tolerance;
    struct step step;
    pb_site_keys heirs; /* the new run's sites that are paired with a bare name */
    const char *merged_site;
} pairing;

static pb_site_keys no_keys(size_t count) {
    return (pb_site_keys){(const pb_site_key **)sc_alloc(count, sizeof(void *)), count};
}

static run list_busy_sites(const pb_model *model) {
    run side = {.model = model,
                .unsettled = no_keys(model->site_count),
                .paired = sc_alloc(model->site_count, sizeof(bool)),
                .keys = sc_alloc(model->site_count, sizeof(pb_site_key))};
    for (size_t i = 0; i < model->site_count; i++) {
        side.keys[i] = model->sites[i].key;
        if (pb_total_of(&model->sites[i].pace) > 0 && model->sites[i].key.place[0] != '\0') {
            side.unsettled.items[i] = &model->sites[i].key;
        }
    }
    return side;
}

static bool settle(void *context, size_t old_site, size_t new_site) {
    pairing *pairs = context;
    if (pb_is_numbered(&pairs->before.keys[old_site])) {
        return true;
    }
    pairs->before.paired[old_site] = true;
    pairs->now.paired[new_site] = true;
    return false;
}

static void drop_paired(run *side) {
    for (size_t i = 0; i < side->unsettled.count; i++) {
        if (side->paired[i]) {
            side->unsettled.items[i] = NULL;
        }
    }
}

static bool meets_condition(const pairing *pairs, size_t old_site, size_t new_site) {
    if (pairs->step.condition == AS_ANOTHER_LINE) {
        const pb_site_key *key = &pairs->before.keys[old_site];
        return !pb_is_numbered(key) && strcmp(key->path, pairs->now.keys[new_site].path) != 0;
    }
    if (pairs->now.paired[new_site]) {
        return false;
    }
    const pb_pace *now = &pairs->now.model->sites[new_site].pace;
    const pb_pace *before = &pairs->before.model->sites[old_site].pace;
    return pairs->step.condition == AT_ANY_RATE || (!pb_is_busier(now, before, pairs->tolerance) &&
                                                    !pb_is_busier(before, now, pairs->tolerance));
}

/* Without scope or parameters, as recordings before 1.2 have what gcc inlined. */
static bool is_bare(const pb_site_key *key) {
    char *with_parameters = sc_short_function_name(key->function, SC_KEEP_PARAMETERS);
    const bool bare = strchr(key->name, ':') == NULL && strcmp(with_parameters, key->name) == 0;
    free(with_parameters);
    return bare;
}

static bool pair(void *context, size_t old_site, size_t new_site) {
    pairing *pairs = context;
    pb_site_key *key = &pairs->before.keys[old_site];
    const pb_site_key *successor = &pairs->now.model->sites[new_site].key;
    const bool has_name = (pairs->step.likeness & (PB_SAME_SIGNATURE | PB_SAME_NAME)) != 0;
    if (!meets_condition(pairs, old_site, new_site) ||
        !(has_name || pb_shares_a_name(key, successor))) {
        return false;
    }
    if (is_bare(key) && !is_bare(successor)) {
        pairs->heirs.items[new_site] = successor;
    }
    key->function = successor->function;
    key->path = successor->path;
    pairs->before.paired[old_site] = true;
    pairs->now.paired[new_site] = true;
    return true;
}

/* A bare name stood for all the instances of a template on its line. */
static bool merge_instance(void *context, size_t site, size_t heir) {
    pairing *pairs = context;
    pb_site_key *key = &pairs->now.keys[site];
    if (key->line != pairs->now.keys[heir].line) {
        return false;
    }
    key->function = pairs->now.keys[heir].function;
    key->path = pairs->now.keys[heir].path;
    pairs->merged_site = key->place;
    return true;
}

/* The number of a function that has gone may be another's now. No new site has its place as a path.
 */
static void set_gone_apart(run *before) {
    for (size_t i = 0; i < before->model->site_count; i++) {
        if (!before->paired[i] && pb_is_numbered(&before->keys[i])) {
            before->keys[i].path = (char *)before->keys[i].place;
        }
    }
}

static bool take_size(void *context, size_t site, size_t other) {
    pairing *pairs = context;
    pairs->now.keys[site].bytes = pairs->before.keys[other].bytes;
    return true;
}

static pb_site_keys list_nameless(const run *one) {
    pb_site_keys nameless = no_keys(one->model->site_count);
    for (size_t i = 0; i < nameless.count; i++) {
        const pb_site_key *key = &one->keys[i];
        if (key->path[0] == '\0' && key->place[0] != '\0' &&
            one->model->sites[i].all.allocations > 0) {
            nameless.items[i] = key;
        }
    }
    return nameless;
}

/* A site without a name is known by its usual size, which may differ between two runs of one
 * build. Where its address has not moved, that counts for more. */
static void align_nameless_sizes(pairing *pairs) {
    const pb_site_keys now = list_nameless(&pairs->now);
    const pb_site_keys before = list_nameless(&pairs->before);
    pb_offer_like_sites(now, before, PB_SAME_PLACE, take_size, pairs);
    free((void *)now.items);
    free((void *)before.items);
}

pb_common_keys pb_find_successors(const pb_model *now, const pb_model *before, double tolerance) {
    pairing pairs = {.now = list_busy_sites(now),
                     .before = list_busy_sites(before),
                     .tolerance = tolerance,
                     .heirs = no_keys(now->site_count)};
    pb_offer_like_sites(pairs.before.unsettled, pairs.now.unsettled, PB_SAME_FUNCTION, settle,
                        &pairs);
    drop_paired(&pairs.now);
    for (size_t i = 0; i < SC_COUNT(steps); i++) {
        drop_paired(&pairs.before);
        pairs.step = steps[i];
        pb_offer_like_sites(pairs.before.unsettled, pairs.now.unsettled, steps[i].likeness, pair,
                            &pairs);
    }
    drop_paired(&pairs.now);
    pb_offer_like_sites(pairs.now.unsettled, pairs.heirs, PB_SAME_NAME | PB_SAME_FILE,
                        merge_instance, &pairs);
    set_gone_apart(&pairs.before);
    align_nameless_sizes(&pairs);
    free((void *)pairs.heirs.items);
    free((void *)pairs.now.unsettled.items);
    free((void *)pairs.before.unsettled.items);
    free(pairs.now.paired);
    free(pairs.before.paired);
    return (pb_common_keys){pairs.now.keys, pairs.before.keys, pairs.merged_site};
}
