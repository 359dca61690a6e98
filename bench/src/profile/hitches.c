#include "profile/hitches.h"

#include "analysis/order.h"
#include "profile/top_list.h"

#include <reports/statistics.h>

#include <math.h>
#include <stdlib.h>

/* A cause must account for this much of a frame's extra time. Not half: a burst of allocation also
 * costs the code that asks for the blocks and first writes them, which is not timed. */
static const double least_share = 1.0 / 3;
/* Of a recording without times, whose frames also hold the recorder's cost. */
static const double untimed_call_us = 0.05;
/* Three standard deviations of a normal spread, in median absolute deviations. */
static const double least_deviations = 4.5;
static const double least_hitch_share = 0.1;
static const double always_noticed_us = 1000;
static const double never_noticed_us = 50;
/* A site with less than this of the first one's extra is not named. */
static const double least_blame_share = 0.1;

typedef enum figure {
    FRAME_US,
    ALLOCATOR_US,
    WORKER_US,
    FAULTS,
    CALLS,
    WAIT_US,
    PRESENTING_US,
    FIGURE_COUNT
} figure;

static double calls_of(const rp_profile_frame *frame) {
    return (double)(frame->allocations + frame->frees);
}

static double figure_of(const rp_profile_frame *frame, const pb_frame_waits *waits, figure wanted) {
    const double figures[FIGURE_COUNT] = {[FRAME_US] = frame->frame_us,
                                          [ALLOCATOR_US] = frame->allocator_us,
                                          [WORKER_US] = frame->worker_allocator_us,
                                          [FAULTS] = frame->page_faults,
                                          [CALLS] = calls_of(frame),
                                          [WAIT_US] = waits->wait_us,
                                          [PRESENTING_US] = waits->presenting_us};
    return figures[wanted];
}

static double median_of(const rp_profile_frame *frames, const pb_frame_waits *waits, size_t count,
                        figure wanted) {
    double *values = sc_alloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = figure_of(&frames[i], &waits[i], wanted);
    }
    const double median = isnan(values[0]) ? NAN : rp_quantile(values, count, 0.5);
    free(values);
    return median;
}

static double median_deviation_us(const rp_profile_frame *frames, size_t count, double median_us) {
    double *deviations = sc_alloc(count, sizeof *deviations);
    for (size_t i = 0; i < count; i++) {
        deviations[i] = fabs(frames[i].frame_us - median_us);
    }
    const double deviation_us = rp_quantile(deviations, count, 0.5);
    free(deviations);
    return deviation_us;
}

pb_usual_frame pb_find_usual_frame(const rp_profile_frame *frames, const pb_frame_waits *waits,
                                   size_t count) {
    pb_usual_frame usual = {.frame_us = median_of(frames, waits, count, FRAME_US),
                            .allocator_us = median_of(frames, waits, count, ALLOCATOR_US),
                            .worker_us = median_of(frames, waits, count, WORKER_US),
                            .faults = median_of(frames, waits, count, FAULTS),
                            .calls = median_of(frames, waits, count, CALLS),
                            .wait_us = median_of(frames, waits, count, WAIT_US),
                            .presenting_us = median_of(frames, waits, count, PRESENTING_US)};
    const double unusual_us = least_deviations * median_deviation_us(frames, count, usual.frame_us);
    const double noticed_us =
        fmax(fmin(least_hitch_share * usual.frame_us, always_noticed_us), never_noticed_us);
    usual.least_hitch_us = fmax(unusual_us, noticed_us);
    return usual;
}

static bool waited_for_workers(const rp_slow_frame *slow) {
    const double needed_us = least_share * slow->extra_us;
    return slow->extra_allocator_us < needed_us && !slow->preempted &&
           slow->extra_wait_us >= needed_us && slow->extra_worker_allocator_us >= needed_us;
}

static rp_cause find_cause(const rp_slow_frame *slow, double extra_calls) {
    const double needed_us = least_share * slow->extra_us;
    if (isnan(slow->extra_allocator_us)) {
        return extra_calls * untimed_call_us >= needed_us ? RP_CAUSE_MAYBE_SITES
                                                          : RP_CAUSE_NOT_ALLOCATION;
    }
    /* A fault inside the allocator is in both figures, so they cannot be added. */
    if (slow->extra_allocator_us >= needed_us || slow->on_workers) {
        return RP_CAUSE_SITES;
    }
    return slow->page_fault_us >= needed_us ? RP_CAUSE_PAGE_FAULTS : RP_CAUSE_NOT_ALLOCATION;
}

rp_slow_frame pb_judge_frame(const rp_profile_frame *frame, const pb_frame_waits *waits,
                             const pb_usual_frame *usual, double fault_us) {
    rp_slow_frame slow = {.extra_us = frame->frame_us - usual->frame_us,
                          .extra_allocator_us = frame->allocator_us - usual->allocator_us,
                          .extra_worker_allocator_us =
                              frame->worker_allocator_us - usual->worker_us,
                          .extra_page_faults = frame->page_faults - usual->faults,
                          .extra_wait_us = waits->wait_us - usual->wait_us,
                          .preempted = waits->preempted,
                          .extra_present_us = waits->presenting_us - usual->presenting_us};
    slow.page_fault_us = slow.extra_page_faults * fault_us;
    if (!frame->loading && slow.extra_us >= usual->least_hitch_us) {
        slow.on_workers = waited_for_workers(&slow);
        slow.cause = find_cause(&slow, calls_of(frame) - usual->calls);
    }
    return slow;
}

typedef struct suspect {
    rp_frame_site share;
    double extra; /* above its mean in the other frames of play */
} suspect;

static suspect weigh(const rp_profile *profile, const rp_slow_frame *slow, rp_frame_site share) {
    const rp_site *site = &profile->sites[share.site];
    double here = share.allocator_us;
    double in_play = site->frame_thread_us;
    if (slow->cause == RP_CAUSE_MAYBE_SITES) {
        here = share.allocations;
        in_play = (double)site->play.allocations;
    } else if (slow->on_workers) {
        here = share.worker_allocator_us;
        in_play = site->play.allocator_us - site->frame_thread_us;
    }
    const double other_frames = fmax(1, profile->play.frame_count - 1.0);
    return (suspect){share, here - (in_play - here) / other_frames};
}

static int likeliest_first(const void *left, const void *right) {
    return pb_most_first(((const suspect *)left)->extra, ((const suspect *)right)->extra);
}

void pb_blame_sites(const rp_profile *profile, rp_slow_frame *slow) {
    if (slow->cause != RP_CAUSE_SITES && slow->cause != RP_CAUSE_MAYBE_SITES) {
        return;
    }
    const rp_profile_frame *frame = &profile->frames[slow->frame];
    suspect top[RP_BLAMED_SITES];
    size_t count = 0;
    for (uint32_t i = 0; i < frame->site_count; i++) {
        const suspect next = weigh(profile, slow, profile->frame_sites[frame->first_site + i]);
        count = pb_offer(PB_TOP_LIST(top, likeliest_first), count, &next);
    }
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || top[i].extra >= least_blame_share * top[0].extra) {
            slow->sites[slow->site_count++] = top[i].share;
        }
    }
}

static int slowest_first(const void *left, const void *right) {
    return pb_most_first(((const rp_slow_frame *)left)->extra_us,
                         ((const rp_slow_frame *)right)->extra_us);
}

/* A game may load in the middle of play. */
static pb_usual_frame find_usual_of_play(const rp_profile *profile, const pb_frame_waits *waits) {
    rp_profile_frame *played = sc_alloc(profile->frame_count, sizeof *played);
    pb_frame_waits *played_waits = sc_alloc(profile->frame_count, sizeof *played_waits);
    size_t count = 0;
    for (size_t i = 0; i < profile->frame_count; i++) {
        if (!profile->frames[i].loading) {
            played[count] = profile->frames[i];
            played_waits[count] = waits[i];
            count++;
        }
    }
    const pb_usual_frame usual = pb_find_usual_frame(played, played_waits, count);
    free(played);
    free(played_waits);
    return usual;
}

void pb_find_hitches(rp_profile *profile, const pb_frame_waits *waits, double fault_us) {
    if (profile->play.frame_count == 0) {
        return;
    }
    const pb_usual_frame usual = find_usual_of_play(profile, waits);
    for (uint32_t index = 0; index < profile->frame_count; index++) {
        rp_profile_frame *frame = &profile->frames[index];
        rp_slow_frame slow = pb_judge_frame(frame, &waits[index], &usual, fault_us);
        slow.frame = index;
        pb_blame_sites(profile, &slow);
        frame->cause = slow.cause;
        profile->play.hitch_count += slow.cause != RP_CAUSE_NONE;
        if (!frame->loading) {
            profile->slowest_count = pb_offer(PB_TOP_LIST(profile->slowest, slowest_first),
                                              profile->slowest_count, &slow);
        }
        if (profile->detail != NULL && profile->detail->verdict.frame == index) {
            profile->detail->verdict = slow;
        }
    }
}
