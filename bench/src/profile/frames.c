/* What a usual frame of play looks like, and what each slow one has more of. */
#include "profile/tally.h"

#include <reports/statistics.h>

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

/* A cause must account for this much of a frame's extra time. Not half: a burst of allocation also
 * costs the code that asks for the blocks and first writes them, which is not timed. */
static const double least_share = 1.0 / 3;
/* Of a recording without times, whose frames also hold the recorder's cost. */
static const double untimed_call_us = 0.05;

typedef struct usual_frame {
    double frame_us, allocator_us, worker_us, faults, calls, wait_us, presenting_us;
    double least_hitch_us;
} usual_frame;

typedef struct play_frames {
    const rp_profile_frame *frames;
    const pb_frame_usage *usage;
    size_t count;
    double *scratch;
} play_frames;

/* Fills the scratch with an expression of `i`, and gives its median. */
#define MEDIAN(result, play, expression)                                                           \
    for (size_t i = 0; i < (play)->count; i++) {                                                   \
        (play)->scratch[i] = (expression);                                                         \
    }                                                                                              \
    (result) = isnan((play)->scratch[0]) ? NAN : rp_quantile((play)->scratch, (play)->count, 0.5)

/* Leaves the frames' times in the scratch, in order. */
static usual_frame find_usual(const play_frames *play) {
    const rp_profile_frame *frames = play->frames;
    usual_frame usual;
    double spread_us;
    MEDIAN(usual.allocator_us, play, frames[i].allocator_us);
    MEDIAN(usual.worker_us, play, frames[i].worker_allocator_us);
    MEDIAN(usual.faults, play, frames[i].page_faults);
    MEDIAN(usual.calls, play, (double)(frames[i].allocations + frames[i].frees));
    MEDIAN(usual.wait_us, play, play->usage[i].wait_us);
    MEDIAN(usual.presenting_us, play, play->usage[i].presenting_us);
    MEDIAN(usual.frame_us, play, frames[i].frame_us);
    MEDIAN(spread_us, play, fabs(frames[i].frame_us - usual.frame_us));
    MEDIAN(usual.frame_us, play, frames[i].frame_us);
    /* Three standard deviations, and a tenth of the frame or a millisecond. */
    usual.least_hitch_us = fmax(fmax(4.5 * spread_us, fmin(usual.frame_us / 10, 1000)), 50);
    return usual;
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

static rp_slow_frame judge(const pb_tally *tally, const usual_frame *usual, uint32_t index) {
    const rp_profile_frame *frame = &tally->profile->frames[index];
    const pb_frame_usage *usage = &tally->usage[index];
    rp_slow_frame slow = {.frame = index,
                          .extra_us = frame->frame_us - usual->frame_us,
                          .extra_allocator_us = frame->allocator_us - usual->allocator_us,
                          .extra_worker_allocator_us =
                              frame->worker_allocator_us - usual->worker_us,
                          .extra_page_faults = frame->page_faults - usual->faults,
                          .extra_wait_us = usage->wait_us - usual->wait_us,
                          .preempted = usage->preempted,
                          .extra_present_us = usage->presenting_us - usual->presenting_us};
    slow.page_fault_us = slow.extra_page_faults * (double)tally->facts->fault_ns / 1e3;
    if (frame->loading || !(slow.extra_us >= usual->least_hitch_us)) {
        return slow;
    }
    const double needed_us = least_share * slow.extra_us;
    slow.on_workers = slow.extra_allocator_us < needed_us && !slow.preempted &&
                      fmin(slow.extra_wait_us, slow.extra_worker_allocator_us) >= needed_us;
    slow.cause = find_cause(&slow, (double)(frame->allocations + frame->frees) - usual->calls);
    return slow;
}

typedef struct blamed {
    rp_frame_site share;
    double extra;
} blamed;

/* Names the sites with the most above their own mean in the other frames, down to a tenth. */
static void blame_sites(const rp_profile *profile, rp_slow_frame *slow) {
    const rp_profile_frame *frame = &profile->frames[slow->frame];
    const double others = fmax(1, profile->play.frame_count - 1.0);
    blamed most[RP_BLAMED_SITES];
    size_t count = 0;
    for (uint32_t i = 0; i < frame->site_count; i++) {
        const rp_frame_site share = profile->frame_sites[frame->first_site + i];
        const rp_site *site = &profile->sites[share.site];
        const bool counted = slow->cause == RP_CAUSE_MAYBE_SITES;
        const double here = counted            ? share.allocations
                            : slow->on_workers ? share.worker_allocator_us
                                               : share.allocator_us;
        const double all = counted            ? (double)site->play.allocations
                           : slow->on_workers ? site->play.allocator_us - site->own_thread_us
                                              : site->own_thread_us;
        const blamed own = {share, here - (all - here) / others};
        PB_KEEP_MOST(most, count, own, extra);
    }
    for (size_t i = 0; i < count && (i == 0 || most[i].extra >= most[0].extra / 10); i++) {
        slow->sites[slow->site_count++] = most[i].share;
    }
}

static rp_slow_frame explain(const pb_tally *tally, const usual_frame *usual, uint32_t index) {
    rp_slow_frame slow = judge(tally, usual, index);
    if (slow.cause == RP_CAUSE_SITES || slow.cause == RP_CAUSE_MAYBE_SITES) {
        blame_sites(tally->profile, &slow);
    }
    return slow;
}

/* The scratch holds the frames' times, in order. */
static void describe_play(const play_frames *play, rp_play *summary) {
    const double count = (double)play->count;
    const size_t slowest = (play->count + 99) / 100;
    rp_profile_frame sum = {0};
    double slowest_us = 0;
    for (size_t i = 0; i < play->count; i++) {
        sum.frame_us += play->frames[i].frame_us;
        sum.allocator_us += play->frames[i].allocator_us;
        sum.worker_allocator_us += play->frames[i].worker_allocator_us;
        sum.page_faults += play->frames[i].page_faults;
        sum.recorder_us += play->frames[i].recorder_us;
        slowest_us += i >= play->count - slowest ? play->scratch[i] : 0;
    }
    summary->frame_count = (uint32_t)play->count;
    summary->first_frame = play->frames[0].number;
    summary->last_frame = play->frames[play->count - 1].number;
    summary->seconds = sum.frame_us / 1e6;
    summary->allocations_per_frame = (double)summary->use.allocations / count;
    summary->mean_frame_us = sum.frame_us / count;
    summary->median_frame_us = rp_quantile(play->scratch, play->count, 0.5);
    summary->p99_frame_us = rp_quantile(play->scratch, play->count, 0.99);
    summary->slowest_frame_us = play->scratch[play->count - 1];
    summary->low_1_percent_fps = slowest_us > 0 ? 1e6 * (double)slowest / slowest_us : NAN;
    summary->allocator_us_per_frame = sum.allocator_us / count;
    summary->worker_allocator_us_per_frame = sum.worker_allocator_us / count;
    summary->share_of_measured_frame = sum.frame_us > 0 ? sum.allocator_us / sum.frame_us : NAN;
    summary->page_faults_per_frame = sum.page_faults / count;
    summary->recorder_us_per_frame = sum.recorder_us / count;
}

void pb_judge_frames(pb_tally *tally) {
    rp_profile *profile = tally->profile;
    if (profile->frame_count == 0) {
        return;
    }
    const uint32_t first = tally->play_first - tally->first;
    const uint32_t count = tally->play_end - tally->play_first;
    const play_frames play = {profile->frames + first, tally->usage + first, count,
                              sc_alloc(count, sizeof(double))};
    const usual_frame usual = find_usual(&play);
    describe_play(&play, &profile->play);
    free(play.scratch);
    for (uint32_t index = first; index < first + count; index++) {
        const rp_slow_frame slow = judge(tally, &usual, index);
        profile->frames[index].cause = slow.cause;
        profile->play.hitch_count += slow.cause != RP_CAUSE_NONE;
        PB_KEEP_MOST(profile->slowest, profile->slowest_count, slow, extra_us);
    }
    for (size_t i = 0; i < profile->slowest_count; i++) {
        profile->slowest[i] = explain(tally, &usual, profile->slowest[i].frame);
    }
    if (profile->detail != NULL) {
        profile->detail->verdict = explain(tally, &usual, profile->detail->verdict.frame);
    }
}
