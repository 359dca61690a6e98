/* A function that both runs have is itself. The rest are unsettled: a compiler has numbered them,
 * or their folder, file or signature has changed. Their sites are paired one to one, so that
 * namesakes stay apart. */
#include "check/successors.h"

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
} run;

typedef struct pairing {
    run now, before;
    double tolerance;
    struct step step;
    pb_site_key *keys;
} pairing;

static pb_pace pace_of(const run *side, size_t site) {
    pb_pace pace = {.parts = &side->model->parts};
    pb_pace_add(&pace, side->model->sites[site].allocations_in_part);
    return pace;
}

static bool is_numbered(const pb_site_key *key) {
    return strcmp(key->function, key->signature) != 0;
}

static run list_busy_sites(const pb_model *model) {
    run side = {.model = model,
                .unsettled = {(const pb_site_key **)sc_alloc(model->site_count, sizeof(void *)),
                              model->site_count},
                .paired = sc_alloc(model->site_count, sizeof(bool))};
    for (size_t i = 0; i < model->site_count; i++) {
        const pb_pace pace = pace_of(&side, i);
        if (pb_mean_rate(&pace) > 0 && model->sites[i].key.place[0] != '\0') {
            side.unsettled.items[i] = &model->sites[i].key;
        }
    }
    return side;
}

static bool settle(void *context, size_t old_site, size_t new_site) {
    pairing *pairs = context;
    if (is_numbered(&pairs->keys[old_site])) {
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
        const pb_site_key *key = &pairs->keys[old_site];
        return !is_numbered(key) && strcmp(key->path, pairs->now.model->sites[new_site].key.path);
    }
    if (pairs->now.paired[new_site]) {
        return false;
    }
    const pb_pace now = pace_of(&pairs->now, new_site);
    const pb_pace before = pace_of(&pairs->before, old_site);
    return pairs->step.condition == AT_ANY_RATE ||
           (!pb_is_busier(&now, &before, pairs->tolerance) &&
            !pb_is_busier(&before, &now, pairs->tolerance));
}

static bool pair(void *context, size_t old_site, size_t new_site) {
    pairing *pairs = context;
    pb_site_key *key = &pairs->keys[old_site];
    const pb_site_key *successor = &pairs->now.model->sites[new_site].key;
    const bool has_name = (pairs->step.likeness & (PB_SAME_SIGNATURE | PB_SAME_NAME)) != 0;
    if (!meets_condition(pairs, old_site, new_site) ||
        !(has_name || pb_shares_a_name(key, successor))) {
        return false;
    }
    key->function = successor->function;
    key->path = successor->path;
    pairs->before.paired[old_site] = true;
    pairs->now.paired[new_site] = true;
    return true;
}

pb_site_key *pb_keys_in_new_run(const pb_model *now, const pb_model *before, double tolerance) {
    pairing pairs = {.now = list_busy_sites(now),
                     .before = list_busy_sites(before),
                     .tolerance = tolerance,
                     .keys = sc_alloc(before->site_count, sizeof(pb_site_key))};
    for (size_t i = 0; i < before->site_count; i++) {
        pairs.keys[i] = before->sites[i].key;
    }
    pb_offer_like_sites(pairs.before.unsettled, pairs.now.unsettled, PB_SAME_FUNCTION, settle,
                        &pairs);
    drop_paired(&pairs.now);
    for (size_t i = 0; i < SC_COUNT(steps); i++) {
        drop_paired(&pairs.before);
        pairs.step = steps[i];
        pb_offer_like_sites(pairs.before.unsettled, pairs.now.unsettled, steps[i].likeness, pair,
                            &pairs);
    }
    /* The number of one that has gone may be another's now. No new site has its place as a path. */
    for (size_t i = 0; i < before->site_count; i++) {
        if (!pairs.before.paired[i] && is_numbered(&pairs.keys[i])) {
            pairs.keys[i].path = (char *)pairs.keys[i].place;
        }
    }
    free((void *)pairs.now.unsettled.items);
    free((void *)pairs.before.unsettled.items);
    free(pairs.now.paired);
    free(pairs.before.paired);
    return pairs.keys;
}
