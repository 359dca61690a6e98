#include "profile/frames.h"

#include "analysis/order.h"
#include "profile/top_list.h"
#include "profile/units.h"

#include <stdlib.h>
#include <sys/param.h>

rp_profile_frame pb_frame_row(const pb_frame *frame, bool timed) {
    const uint64_t *used = frame->thread_usage;
    const uint64_t faults = used[SC_THREAD_MINOR_FAULTS] + used[SC_THREAD_MAJOR_FAULTS];
    const uint64_t worker_faults = MAX(frame->process_faults, faults) - faults;
    return (rp_profile_frame){.number = frame->number,
                              .loading = !frame->is_play,
                              .frame_us = (double)(frame->length_ns - frame->recorder_ns) / 1e3,
                              .recorder_us = pb_timed_us(timed, frame->recorder_ns),
                              .allocator_us = pb_frame_thread_us(timed, &frame->use),
                              .worker_allocator_us = pb_timed_us(timed, frame->use.worker_ns),
                              .page_faults = pb_if_timed(timed, (double)faults),
                              .worker_page_faults = pb_if_timed(timed, (double)worker_faults),
                              .allocations = frame->use.allocations,
                              .frees = frame->use.frees,
                              .allocated_bytes = frame->use.allocated_bytes,
                              .live_bytes = frame->live_bytes,
                              .resident_bytes =
                                  frame->resident_bytes > 0 ? (double)frame->resident_bytes : NAN,
                              .gc_pause_us = NAN};
}

pb_frame_clues pb_clues_of_frame(const pb_frame *frame, bool timed) {
    const uint64_t *used = frame->thread_usage;
    return (pb_frame_clues){.wait_us = pb_timed_us(timed, pb_wait_ns(frame)),
                            .core_wait_us = pb_timed_us(timed, pb_core_wait_ns(frame)),
                            .presenting_us = pb_timed_us(timed, used[SC_THREAD_PRESENTING_NS]),
                            .untimed_calls =
                                timed ? 0 : (double)(frame->use.allocations + frame->use.frees)};
}

static bool is_in_own_heap(const pb_frame_list *list, const pb_frame_site *row) {
    return sc_role_is_reported(list->model->sites[row->site].role);
}

static double calls_of_own_heaps(const pb_frame_list *list, const pb_frame *frame) {
    uint64_t calls = 0;
    for (size_t i = 0; i < frame->site_count; i++) {
        const pb_frame_site *row = &frame->sites[i];
        /* An arena frees all its objects in one call, and a collector's time is in its pauses. */
        calls += is_in_own_heap(list, row) ? row->use.allocations : 0;
    }
    return (double)calls;
}

static rp_frame_site share_of(const pb_frame_list *list, const pb_frame_site *row) {
    const bool timed = list->facts->timed && !is_in_own_heap(list, row);
    return (rp_frame_site){.site = row->site,
                           .allocations = (uint32_t)row->use.allocations,
                           .frees = (uint32_t)row->use.frees,
                           .allocated_bytes = row->use.allocated_bytes,
                           .allocator_us = pb_frame_thread_us(timed, &row->use),
                           .worker_allocator_us = pb_timed_us(timed, row->use.worker_ns)};
}

static double cost_us_of(const rp_frame_site *site) {
    if (isnan(site->allocator_us)) {
        return MAX(site->allocations, site->frees) * PB_UNTIMED_CALL_US;
    }
    return site->allocator_us + site->worker_allocator_us;
}

static int costliest_first(const void *left, const void *right) {
    const rp_frame_site *a = left;
    const rp_frame_site *b = right;
    int order = pb_most_first(cost_us_of(a), cost_us_of(b));
    order = pb_then(order, pb_most_first(a->allocations, b->allocations));
    return pb_then(order, pb_rising(a->site, b->site));
}

static void add_top_sites(const pb_frame_list *list, const pb_frame *frame, rp_profile_frame *row) {
    rp_profile *profile = list->profile;
    rp_frame_site top[RP_FRAME_SITES];
    size_t count = 0;
    for (size_t i = 0; i < frame->site_count; i++) {
        const rp_frame_site share = share_of(list, &frame->sites[i]);
        count = pb_offer(PB_TOP_LIST(top, costliest_first), count, &share);
    }
    row->first_site = (uint32_t)profile->frame_site_count;
    row->site_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        SC_APPEND(profile->frame_sites, profile->frame_site_count) = top[i];
    }
}

static void keep_all_sites(const pb_frame_list *list, const pb_frame *frame) {
    rp_frame_detail *detail = list->profile->detail;
    detail->site_count = frame->site_count;
    detail->sites = sc_alloc(frame->site_count, sizeof *detail->sites);
    for (size_t i = 0; i < frame->site_count; i++) {
        detail->sites[i] = share_of(list, &frame->sites[i]);
    }
    qsort(detail->sites, detail->site_count, sizeof *detail->sites, costliest_first);
}

static void take_frame(void *context, const pb_frame *frame) {
    pb_frame_list *list = context;
    rp_profile *profile = list->profile;
    const sc_frame_end *ends = list->facts->frame_ends;
    const double start_us = frame->number > 0 ? (double)ends[frame->number - 1].clock_us : 0;
    const size_t index = profile->frame_count++;
    list->clues[index] = pb_clues_of_frame(frame, profile->timed);
    list->clues[index].untimed_calls += calls_of_own_heaps(list, frame);
    profile->frames[index] = pb_frame_row(frame, profile->timed);
    profile->frames[index].start_us = start_us;
    if (list->facts->coverage.has_collected_heap) {
        profile->frames[index].gc_pause_us = (double)frame->pause_ns / 1e3;
        pb_follow_collections(&list->garbage, list->model, frame, profile, &profile->frames[index]);
    }
    add_top_sites(list, frame, &profile->frames[index]);
    if (frame->number == list->detail_frame) {
        keep_all_sites(list, frame);
    }
}

static void take_call(void *context, rp_frame_call call) {
    const pb_frame_list *list = context;
    rp_frame_detail *detail = list->profile->detail;
    if (detail->call_count < RP_FRAME_CALLS) {
        SC_APPEND(detail->calls, detail->call_count) = call;
    }
}

pb_frame_watcher pb_watch_frames(pb_frame_list *list, const pb_phases *phases) {
    rp_profile *profile = list->profile;
    pb_frame_watcher watcher = {.context = list, .frame_of_calls = list->detail_frame};
    if (list->facts->frame_source == NULL) {
        return watcher;
    }
    const size_t count = phases->shown_end - phases->first;
    profile->frames = sc_alloc(count, sizeof *profile->frames);
    list->clues = sc_alloc(count, sizeof *list->clues);
    watcher.take_frame = take_frame;
    if (list->detail_frame != RP_NO_INDEX) {
        profile->detail = sc_alloc(1, sizeof *profile->detail);
        profile->detail->verdict.frame = list->detail_frame - phases->first;
        watcher.take_call = take_call;
    }
    return watcher;
}

void pb_renumber_frame_sites(rp_profile *profile, const uint32_t *ranks) {
    for (size_t i = 0; i < profile->frame_site_count; i++) {
        profile->frame_sites[i].site = ranks[profile->frame_sites[i].site];
    }
    rp_frame_detail *detail = profile->detail;
    if (detail == NULL) {
        return;
    }
    for (size_t i = 0; i < detail->site_count; i++) {
        detail->sites[i].site = ranks[detail->sites[i].site];
    }
    for (size_t i = 0; i < detail->call_count; i++) {
        detail->calls[i].site = ranks[detail->calls[i].site];
    }
}
