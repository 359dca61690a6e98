#include "profile/collections.h"

#include "analysis/order.h"
#include "profile/top_list.h"

#include <stdlib.h>

enum {
    LEAST_SHARE_DIVISOR = 20 /* a method with less of the garbage is not named */
};

static const char *method_of(const pb_model *model, uint32_t site) {
    return sc_game_place(model->game, model->sites[site].place)->brief;
}

static int by_method(const void *left, const void *right, void *model) {
    return strcmp(method_of(model, *(const uint32_t *)left),
                  method_of(model, *(const uint32_t *)right));
}

static void find_methods(pb_garbage_since *since, const pb_model *model) {
    since->methods = sc_alloc(model->site_count, sizeof *since->methods);
    since->bytes = sc_alloc(model->site_count, sizeof *since->bytes);
    uint32_t *order = sc_alloc(model->site_count, sizeof *order);
    for (uint32_t site = 0; site < model->site_count; site++) {
        order[site] = site;
    }
    qsort_r(order, model->site_count, sizeof *order, by_method, (void *)model);
    for (size_t i = 0; i < model->site_count; i++) {
        const bool goes_on = i > 0 && by_method(&order[i - 1], &order[i], (void *)model) == 0;
        since->methods[order[i]] = goes_on ? since->methods[order[i - 1]] : order[i];
    }
    free(order);
}

typedef struct maker {
    uint32_t site;
    uint64_t bytes;
} maker;

static int most_bytes_first(const void *left, const void *right) {
    return pb_rising(((const maker *)right)->bytes, ((const maker *)left)->bytes);
}

static rp_collection take_garbage(pb_garbage_since *since, const pb_model *model) {
    rp_collection collection = {0};
    maker top[RP_BLAMED_SITES];
    size_t count = 0;
    for (uint32_t site = 0; site < model->site_count; site++) {
        if (since->bytes[site] > 0) {
            count = pb_offer(PB_TOP_LIST(top, most_bytes_first), count,
                             &(maker){site, since->bytes[site]});
            collection.garbage_bytes += since->bytes[site];
            since->bytes[site] = 0;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || top[i].bytes >= collection.garbage_bytes / LEAST_SHARE_DIVISOR) {
            collection.makers[collection.maker_count++] =
                (rp_garbage_maker){sc_copy_text(method_of(model, top[i].site)), top[i].bytes};
        }
    }
    return collection;
}

/* All that the pause's own frame made is taken to have come before it. */
void pb_follow_collections(pb_garbage_since *since, const pb_model *model, const pb_frame *frame,
                           rp_profile *profile, rp_profile_frame *row) {
    if (since->methods == NULL) {
        find_methods(since, model);
    }
    for (size_t i = 0; i < frame->site_count; i++) {
        const pb_frame_site *at = &frame->sites[i];
        if (model->sites[at->site].form != SC_FORM_NONE) {
            since->bytes[since->methods[at->site]] += at->use.allocated_bytes;
        }
    }
    if (frame->pause_ns == 0) {
        return;
    }
    rp_collection collection = take_garbage(since, model);
    collection.generation = frame->longest_pause.generation;
    collection.is_induced = frame->longest_pause.is_induced;
    SC_APPEND(profile->collections, profile->collection_count) = collection;
    row->collection = (uint32_t)profile->collection_count;
}

void pb_garbage_since_free(pb_garbage_since *since) {
    free(since->methods);
    free(since->bytes);
}
