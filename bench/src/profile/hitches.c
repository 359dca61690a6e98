#include "profile/hitches.h"

#include "analysis/order.h"
#include "profile/top_list.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_JUDGED_FRAMES = 3 /* of fewer, none is the usual one */
};

/* A cause must account for this much of a frame's extra time. Not half: a burst of allocation also
 * costs the code that asks for the blocks and first writes them, which is not timed. */
static const double least_share = 1.0 / 3;
/* A site with less than this of the first one's extra is not named. */
static const double least_blame_share = 0.1;

static rp_slow_frame find_extras(const rp_profile_frame *frame, const pb_frame_clues *clues,
                                 const pb_usual_frame *usual, double fault_us) {
    rp_slow_frame slow = {.extra_us = frame->frame_us - usual->frame_us,
                          .extra_allocator_us = frame->allocator_us - usual->allocator_us,
                          .extra_worker_allocator_us =
                              frame->worker_allocator_us - usual->worker_us,
                          .extra_page_faults = frame->page_faults - usual->faults,
                          .extra_worker_faults = frame->worker_page_faults - usual->worker_faults,
                          .extra_pause_us = frame->gc_pause_us - usual->pause_us,
                          .extra_untimed_calls = clues->untimed_calls - usual->untimed_calls,
                          .extra_wait_us = clues->wait_us - usual->wait_us,
                          .extra_core_wait_us = clues->core_wait_us - usual->core_wait_us,
                          .extra_present_us = clues->presenting_us - usual->presenting_us};
    slow.page_fault_us = slow.extra_page_faults * fault_us;
    slow.worker_fault_us = slow.extra_worker_faults * fault_us;
    return slow;
}

/* A fault inside the allocator is in both figures, so they cannot be added. */
static rp_cause find_measured_cause(const rp_slow_frame *slow, double needed_us) {
    if (slow->extra_pause_us >= needed_us) {
        return RP_CAUSE_COLLECTION;
    }
    if (slow->extra_allocator_us >= needed_us) {
        return RP_CAUSE_SITES;
    }
    return slow->page_fault_us >= needed_us ? RP_CAUSE_PAGE_FAULTS : RP_CAUSE_NONE;
}

static rp_cause find_other_cause(const rp_slow_frame *slow) {
    if (isnan(slow->extra_wait_us)) {
        return RP_CAUSE_UNKNOWN;
    }
    const double half_us = slow->extra_us / 2;
    if (slow->extra_core_wait_us >= half_us) {
        return RP_CAUSE_BUSY_MACHINE;
    }
    if (slow->extra_present_us >= half_us) {
        return RP_CAUSE_PRESENTING;
    }
    return slow->extra_wait_us >= half_us ? RP_CAUSE_WAITING : RP_CAUSE_RUNNING;
}

/* What a worker did beyond its usual pace, at which a longer frame would hold more anyway. */
static double beyond_pace(const rp_slow_frame *slow, const pb_usual_frame *usual, double extra_us,
                          double usual_us) {
    return extra_us - usual_us * slow->extra_us / fmax(usual->frame_us, 1);
}

/* Calls without times may be the cause, and so may a worker: a wait for its mutex is not seen. */
static void suspect_the_unmeasured(rp_slow_frame *slow, const pb_usual_frame *usual,
                                   double fault_us) {
    const double needed_us = least_share * slow->extra_us;
    const bool waited = slow->cause == RP_CAUSE_WAITING;
    const double allocator_us =
        beyond_pace(slow, usual, slow->extra_worker_allocator_us, usual->worker_us);
    const double faults_us =
        beyond_pace(slow, usual, slow->worker_fault_us, usual->worker_faults * fault_us);
    if (slow->extra_untimed_calls * PB_UNTIMED_CALL_US >= needed_us) {
        slow->cause = RP_CAUSE_MAYBE_SITES;
    } else if (waited && allocator_us >= needed_us) {
        slow->cause = RP_CAUSE_WORKER_SITES;
    } else if (waited && faults_us >= needed_us) {
        slow->cause = RP_CAUSE_WORKER_FAULTS;
    }
}

/* An unseen collector may stop a thread or run on it, but an engine's heap only runs on it. */
static rp_doubt find_doubt(const rp_slow_frame *slow, const pb_usual_frame *usual,
                           pb_hitch_setting setting) {
    if (setting.doubt == RP_DOUBT_HEAP_UNSEEN) {
        return setting.doubt;
    }
    /* On a busy machine a worker's time is a small part of the delay that it causes. */
    const double third_us = least_share * slow->extra_us;
    const double needed_us =
        setting.workers_matter ? fmin(third_us, usual->least_work_hitch_us) : third_us;
    if (fmax(slow->extra_worker_allocator_us, slow->worker_fault_us) >= needed_us) {
        return RP_DOUBT_WORKERS;
    }
    return slow->cause == RP_CAUSE_RUNNING ? setting.doubt : RP_DOUBT_NONE;
}

/* Of the extra time that was no wait for a core. */
static bool explains_the_rest(const rp_slow_frame *slow, rp_cause cause) {
    const double spent_us[RP_CAUSE_COUNT] = {[RP_CAUSE_COLLECTION] = slow->extra_pause_us,
                                             [RP_CAUSE_SITES] = slow->extra_allocator_us,
                                             [RP_CAUSE_PAGE_FAULTS] = slow->page_fault_us};
    return spent_us[cause] >= least_share * (slow->extra_us - slow->extra_core_wait_us);
}

rp_slow_frame pb_judge_frame(const rp_profile_frame *frame, const pb_frame_clues *clues,
                             const pb_usual_frame *usual, pb_hitch_setting setting) {
    rp_slow_frame slow = find_extras(frame, clues, usual, setting.fault_us);
    /* One that would have made a hitch with no help from anything else. */
    const rp_cause sufficient = find_measured_cause(&slow, usual->least_work_hitch_us);
    const double least_us =
        sufficient != RP_CAUSE_NONE ? usual->least_work_hitch_us : usual->least_hitch_us;
    if (frame->loading || slow.extra_us < least_us) {
        return slow;
    }
    slow.cause = find_measured_cause(&slow, least_share * slow.extra_us);
    if (slow.cause != RP_CAUSE_NONE) {
        return slow;
    }
    slow.cause = find_other_cause(&slow);
    slow.second_cause = sufficient;
    if (sufficient == RP_CAUSE_NONE) {
        suspect_the_unmeasured(&slow, usual, setting.fault_us);
        slow.doubt = find_doubt(&slow, usual, setting);
    } else if (slow.cause == RP_CAUSE_BUSY_MACHINE && explains_the_rest(&slow, sufficient)) {
        /* The game's own cause is the one that will come again. */
        slow.cause = sufficient;
        slow.second_cause = RP_CAUSE_BUSY_MACHINE;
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
        here = isnan(share.allocator_us) ? (double)share.allocations + share.frees : NAN;
        in_play = (double)(site->play.allocations + site->play.frees);
    } else if (slow->cause == RP_CAUSE_WORKER_SITES) {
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
    if (slow->cause != RP_CAUSE_SITES && slow->cause != RP_CAUSE_MAYBE_SITES &&
        slow->cause != RP_CAUSE_WORKER_SITES && slow->second_cause != RP_CAUSE_SITES) {
        return;
    }
    const rp_profile_frame *frame = &profile->frames[slow->frame];
    suspect top[RP_BLAMED_SITES];
    size_t count = 0;
    for (uint32_t i = 0; i < frame->site_count; i++) {
        const suspect next = weigh(profile, slow, profile->frame_sites[frame->first_site + i]);
        if (next.extra > 0) {
            count = pb_offer(PB_TOP_LIST(top, likeliest_first), count, &next);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (top[i].extra >= least_blame_share * top[0].extra) {
            slow->sites[slow->site_count++] = top[i].share;
        }
    }
}

static int slowest_first(const void *left, const void *right, void *context) {
    const uint32_t a = ((const rp_slow_frame *)left)->frame;
    const uint32_t b = ((const rp_slow_frame *)right)->frame;
    const rp_profile_frame *frames = context;
    return pb_then(pb_most_first(frames[a].frame_us, frames[b].frame_us), pb_rising(a, b));
}

static void keep_verdict(rp_profile *profile, const rp_slow_frame *slow) {
    rp_profile_frame *frame = &profile->frames[slow->frame];
    frame->cause = slow->cause;
    if (slow->cause != RP_CAUSE_NONE) {
        profile->play.hitch_count++;
        profile->play.hitches_by_cause[slow->cause]++;
    }
    if (slow->cause != RP_CAUSE_NONE || frame->number == profile->play.slowest_frame) {
        SC_APPEND(profile->slowest, profile->slowest_count) = *slow;
    }
    if (profile->detail != NULL && profile->detail->verdict.frame == slow->frame) {
        profile->detail->verdict = *slow;
    }
}

static rp_doubt doubt_of_recording(const rp_profile *profile) {
    if (!profile->saw_the_heap) {
        return RP_DOUBT_HEAP_UNSEEN;
    }
    if (profile->garbage.objects > 0 && profile->play.reported_allocations == 0) {
        return RP_DOUBT_OBJECTS_UNTIMED;
    }
    return profile->play.reported_allocations > 0 ? RP_DOUBT_HEAPS_UNTIMED : RP_DOUBT_NONE;
}

void pb_find_hitches(rp_profile *profile, const pb_frame_clues *clues, double fault_us) {
    const size_t count = profile->play.frame_count;
    if (count < LEAST_JUDGED_FRAMES || profile->is_sizing_run) {
        return;
    }
    /* A game may load in the middle of play. */
    rp_profile_frame *played = sc_alloc(count, sizeof *played);
    pb_frame_clues *played_clues = sc_alloc(count, sizeof *played_clues);
    for (size_t i = 0, kept = 0; i < profile->frame_count; i++) {
        if (!profile->frames[i].loading) {
            played[kept] = profile->frames[i];
            played_clues[kept++] = clues[i];
        }
    }
    const pb_hitch_setting setting = {fault_us, doubt_of_recording(profile),
                                      profile->play.workers_matter};
    pb_usual_frame usual = {0};
    for (size_t i = 0; i < count; i++) {
        if (i % PB_FRAMES_ALIKE == 0) {
            usual = pb_find_usual_frame_near(played, played_clues, count, i);
        }
        rp_slow_frame slow = pb_judge_frame(&played[i], &played_clues[i], &usual, setting);
        slow.frame = played[i].number - profile->frames[0].number;
        pb_blame_sites(profile, &slow);
        keep_verdict(profile, &slow);
    }
    qsort_r(profile->slowest, profile->slowest_count, sizeof *profile->slowest, slowest_first,
            profile->frames);
    free(played);
    free(played_clues);
}
