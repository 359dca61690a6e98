#include "profile/sites.h"

#include "analysis/order.h"
#include "profile/top_list.h"
#include "profile/units.h"

#include <stdlib.h>

enum {
    WRAPPER_SIZES = 4 /* a site with fewer makes its own objects */
};

static int most_frequent_first(const void *left, const void *right) {
    return pb_rising(((const rp_site_size *)right)->allocations,
                     ((const rp_site_size *)left)->allocations);
}

static void describe_sizes(const pb_size_use *sizes, size_t count, rp_site *site) {
    if (count == 0) {
        return;
    }
    site->smallest_bytes = sizes[0].bytes;
    site->largest_bytes = sizes[count - 1].bytes;
    site->distinct_sizes = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        const rp_site_size size = {sizes[i].bytes, sizes[i].allocations};
        site->size_count = (uint32_t)pb_offer(PB_TOP_LIST(site->sizes, most_frequent_first),
                                              site->size_count, &size);
    }
}

static rp_site describe_site(const pb_model *model, const pb_site *site, uint32_t place) {
    const bool timed = model->facts->timed && !sc_role_is_reported(site->role);
    const pb_live growth = pb_site_growth(site);
    rp_site described = {.place = place,
                         .all = pb_reported_use(timed, &site->all),
                         .play = pb_reported_use(timed, &site->play),
                         .frame_thread_us = pb_frame_thread_us(timed, &site->play),
                         .live_bytes = (uint64_t)site->at_end.bytes,
                         .growth_bytes = growth.bytes,
                         .growth_blocks = growth.blocks,
                         .role = site->role,
                         .leaks = site->leaks,
                         .is_freed_at_end = pb_is_freed_at_end(model, site),
                         .growing_buffer = site->grows_buffers};
    describe_sizes(model->sizes + site->first_size, site->size_count, &described);
    return described;
}

static int costliest_first(const void *left, const void *right, void *context) {
    const uint32_t first = *(const uint32_t *)left;
    const uint32_t second = *(const uint32_t *)right;
    const pb_site *a = (const pb_site *)context + first;
    const pb_site *b = (const pb_site *)context + second;
    int order = pb_rising(b->play.allocator_ns, a->play.allocator_ns);
    order = pb_then(order, pb_rising(b->play.allocations, a->play.allocations));
    order = pb_then(order, pb_rising(b->all.allocations, a->all.allocations));
    return pb_then(order, pb_rising(first, second));
}

static int most_grown_first(const void *left, const void *right, void *context) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const rp_site *sites = context;
    const int order = pb_most_first((double)sites[a].growth_bytes, (double)sites[b].growth_bytes);
    return pb_then(order, pb_rising(a, b));
}

static void rank_by_growth(rp_profile *profile) {
    profile->by_growth = sc_alloc(profile->site_count, sizeof *profile->by_growth);
    for (uint32_t i = 0; i < profile->site_count; i++) {
        if (profile->sites[i].growth_bytes > 0 || profile->sites[i].leaks) {
            profile->by_growth[profile->growing_count++] = i;
        }
    }
    qsort_r(profile->by_growth, profile->growing_count, sizeof *profile->by_growth,
            most_grown_first, profile->sites);
}

uint32_t *pb_rank_sites(const pb_model *model, pb_place_copier *places, rp_profile *profile) {
    uint32_t *order = sc_alloc(model->site_count, sizeof *order);
    uint32_t *ranks = sc_alloc(model->site_count, sizeof *ranks);
    size_t count = 0;
    for (uint32_t i = 0; i < model->site_count; i++) {
        const pb_heap_use *use = &model->sites[i].all;
        ranks[i] = RP_NO_INDEX;
        if (use->allocations > 0 || use->frees > 0 || use->allocator_ns > 0) {
            order[count++] = i;
        }
    }
    qsort_r(order, count, sizeof *order, costliest_first, model->sites);
    profile->sites = sc_alloc(count, sizeof *profile->sites);
    profile->site_count = count;
    for (uint32_t rank = 0; rank < count; rank++) {
        const pb_site *site = &model->sites[order[rank]];
        const uint32_t place = pb_copy_place(places, site->place);
        profile->sites[rank] = describe_site(model, site, place);
        ranks[order[rank]] = rank;
    }
    rank_by_growth(profile);
    free(order);
    return ranks;
}

static int by_importance(const void *left, const void *right) {
    const rp_profile_thread *a = left;
    const rp_profile_thread *b = right;
    int order = pb_rising(b->ends_frames, a->ends_frames);
    order = pb_then(order, pb_rising(b->play.allocations, a->play.allocations));
    return pb_then(order, pb_rising(a->number, b->number));
}

void pb_rank_threads(const pb_model *model, rp_profile *profile) {
    if (!model->facts->has_threads) {
        return;
    }
    profile->threads = sc_alloc(model->thread_count, sizeof *profile->threads);
    for (uint32_t number = 0; number < model->thread_count; number++) {
        const pb_thread_use *thread = &model->threads[number];
        if (thread->has_frames || thread->play.allocations + thread->play.frees > 0) {
            profile->threads[profile->thread_count++] = (rp_profile_thread){
                .number = number,
                .name = sc_copy_text(sc_game_thread_name(model->game, number)),
                .ends_frames = thread->has_frames,
                .is_awaited = model->play_frame_ns > 0 && model->facts->timed &&
                              2 * thread->play.worker_allocations < thread->play.allocations,
                .play = pb_reported_use(profile->timed, &thread->play)};
        }
    }
    qsort(profile->threads, profile->thread_count, sizeof *profile->threads, by_importance);
}

bool pb_looks_like_wrapper(const rp_site *site, const rp_play *play) {
    /* A growing buffer has many sizes of its own, so it takes several callers to doubt it. */
    const uint32_t least_callers = site->growing_buffer ? 2 : 1;
    return site->role != SC_ROLE_BACKING && 2 * site->play.allocations > play->use.allocations &&
           site->distinct_sizes >= WRAPPER_SIZES && site->caller_count >= least_callers;
}
