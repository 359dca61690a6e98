/* Completes the sites with their sizes and growth, and puts them in order. */
#include "profile/tally.h"

#include <stdlib.h>

typedef struct site_size {
    uint32_t site;
    rp_site_size size;
} site_size;

static int by_site_and_bytes(const void *left, const void *right) {
    const site_size *a = left;
    const site_size *b = right;
    if (a->site != b->site) {
        return a->site < b->site ? -1 : 1;
    }
    return (a->size.bytes > b->size.bytes) - (a->size.bytes < b->size.bytes);
}

static void find_sizes(const pb_tally *tally) {
    site_size *sizes = sc_alloc(tally->facts->request_count, sizeof *sizes);
    size_t count = 0;
    for (uint32_t i = 0; i < tally->facts->request_count; i++) {
        const sc_request request = tally->facts->requests[i];
        sizes[count] = (site_size){tally->origins[request.origin].site,
                                   {request.bytes, tally->request_allocations[i]}};
        count += tally->request_allocations[i] > 0;
    }
    qsort(sizes, count, sizeof *sizes, by_site_and_bytes);
    for (size_t first = 0, end = 0; first < count; first = end) {
        rp_site *site = &tally->profile->sites[sizes[first].site];
        rp_site_size size = {sizes[first].size.bytes, 0};
        for (; end < count && by_site_and_bytes(&sizes[first], &sizes[end]) == 0; end++) {
            size.allocations += sizes[end].size.allocations;
        }
        site->smallest_bytes = site->distinct_sizes++ == 0 ? size.bytes : site->smallest_bytes;
        site->largest_bytes = size.bytes;
        PB_KEEP_MOST(site->sizes, site->size_count, size, allocations);
    }
    free(sizes);
}

static void find_growth(const pb_site_state *state, rp_site *site) {
    site->live_bytes = (uint64_t)state->bytes_at[PB_GROWTH_PARTS];
    site->growth_bytes = state->bytes_at[PB_GROWTH_PARTS] - state->bytes_at[0];
    site->keeps_growing = true;
    for (size_t part = 0; part < PB_GROWTH_PARTS; part++) {
        site->keeps_growing &= state->bytes_at[part + 1] > state->bytes_at[part];
    }
}

static int compare(double a, double b) {
    return (a < b) - (a > b);
}

static int costliest_first(const void *left, const void *right, void *context) {
    const rp_site *a = (const rp_site *)context + *(const uint32_t *)left;
    const rp_site *b = (const rp_site *)context + *(const uint32_t *)right;
    int order = compare(a->play.allocator_us, b->play.allocator_us);
    order = order != 0 ? order : compare((double)a->play.allocations, (double)b->play.allocations);
    order = order != 0 ? order : compare((double)a->all.allocations, (double)b->all.allocations);
    return order != 0 ? order : compare(b->place, a->place);
}

static int most_grown_first(const void *left, const void *right, void *context) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const rp_site *sites = context;
    const int order = compare((double)sites[a].growth_bytes, (double)sites[b].growth_bytes);
    return order != 0 ? order : compare(b, a);
}

static void renumber(rp_frame_site *shares, size_t count, const uint32_t *ranks) {
    for (size_t i = 0; i < count; i++) {
        shares[i].site = ranks[shares[i].site];
    }
}

static void renumber_all(rp_profile *profile, const uint32_t *ranks) {
    rp_frame_detail *detail = profile->detail;
    renumber(profile->frame_sites, profile->frame_site_count, ranks);
    for (size_t i = 0; i < profile->slowest_count; i++) {
        renumber(profile->slowest[i].sites, profile->slowest[i].site_count, ranks);
    }
    if (detail != NULL) {
        renumber(detail->sites, detail->site_count, ranks);
        renumber(detail->verdict.sites, detail->verdict.site_count, ranks);
        for (size_t i = 0; i < detail->call_count; i++) {
            detail->calls[i].site = ranks[detail->calls[i].site];
        }
    }
}

/* Leaves out the sites that did nothing in the frames that the profile covers. */
void pb_rank_sites(pb_tally *tally) {
    rp_profile *profile = tally->profile;
    find_sizes(tally);
    uint32_t *order = sc_alloc(profile->site_count, sizeof *order);
    uint32_t *ranks = sc_alloc(profile->site_count, sizeof *ranks);
    size_t count = 0;
    for (uint32_t i = 0; i < profile->site_count; i++) {
        const rp_heap_use *use = &profile->sites[i].all;
        find_growth(&tally->states[i], &profile->sites[i]);
        order[count] = i;
        count += use->allocations > 0 || use->frees > 0 || use->allocator_us > 0;
    }
    qsort_r(order, count, sizeof *order, costliest_first, profile->sites);
    rp_site *ranked = sc_alloc(count, sizeof *ranked);
    profile->by_growth = sc_alloc(count, sizeof *profile->by_growth);
    for (uint32_t rank = 0; rank < count; rank++) {
        ranks[order[rank]] = rank;
        ranked[rank] = profile->sites[order[rank]];
        profile->by_growth[profile->growing_count] = rank;
        profile->growing_count += ranked[rank].growth_bytes > 0;
    }
    free(profile->sites);
    profile->sites = ranked;
    profile->site_count = count;
    qsort_r(profile->by_growth, profile->growing_count, sizeof(uint32_t), most_grown_first, ranked);
    renumber_all(profile, ranks);
    free(order);
    free(ranks);
}
