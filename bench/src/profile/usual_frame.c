#include "profile/usual_frame.h"

#include <reports/statistics.h>

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* Three standard deviations of a normal spread, in median absolute deviations. */
static const double least_deviations = 4.5;
static const double least_hitch_share = 0.1;
static const double always_noticed_us = 1000;
static const double never_noticed_us = 50;

typedef enum figure {
    FRAME_US,
    WORK_US,
    ALLOCATOR_US,
    WORKER_US,
    FAULTS,
    WORKER_FAULTS,
    PAUSE_US,
    UNTIMED_CALLS,
    WAIT_US,
    CORE_WAIT_US,
    PRESENTING_US,
    FIGURE_COUNT
} figure;

typedef struct stretch {
    const rp_profile_frame *frames;
    const pb_frame_clues *clues;
    size_t count;
    double *values; /* room for one of each frame */
} stretch;

static double figure_of(const rp_profile_frame *frame, const pb_frame_clues *clues, figure wanted) {
    const double figures[FIGURE_COUNT] = {[FRAME_US] = frame->frame_us,
                                          [WORK_US] = frame->frame_us - clues->wait_us,
                                          [ALLOCATOR_US] = frame->allocator_us,
                                          [WORKER_US] = frame->worker_allocator_us,
                                          [FAULTS] = frame->page_faults,
                                          [WORKER_FAULTS] = frame->worker_page_faults,
                                          [PAUSE_US] = frame->gc_pause_us,
                                          [UNTIMED_CALLS] = clues->untimed_calls,
                                          [WAIT_US] = clues->wait_us,
                                          [CORE_WAIT_US] = clues->core_wait_us,
                                          [PRESENTING_US] = clues->presenting_us};
    return figures[wanted];
}

static double median_of(const stretch *play, figure wanted) {
    for (size_t i = 0; i < play->count; i++) {
        play->values[i] = figure_of(&play->frames[i], &play->clues[i], wanted);
    }
    return isnan(play->values[0]) ? NAN : rp_quantile(play->values, play->count, 0.5);
}

/* By how much the figure must exceed its median to be unusual. */
static double unusual_excess(const stretch *play, figure wanted) {
    const double median = median_of(play, wanted);
    if (isnan(median)) {
        return NAN;
    }
    for (size_t i = 0; i < play->count; i++) {
        play->values[i] = fabs(play->values[i] - median);
    }
    return least_deviations * rp_quantile(play->values, play->count, 0.5);
}

pb_usual_frame pb_find_usual_frame(const rp_profile_frame *frames, const pb_frame_clues *clues,
                                   size_t count) {
    const stretch play = {frames, clues, count, sc_alloc(count, sizeof(double))};
    pb_usual_frame usual = {0};
    usual.frame_us = median_of(&play, FRAME_US);
    usual.allocator_us = median_of(&play, ALLOCATOR_US);
    usual.worker_us = median_of(&play, WORKER_US);
    usual.faults = median_of(&play, FAULTS);
    usual.worker_faults = median_of(&play, WORKER_FAULTS);
    usual.pause_us = median_of(&play, PAUSE_US);
    usual.untimed_calls = median_of(&play, UNTIMED_CALLS);
    usual.wait_us = median_of(&play, WAIT_US);
    usual.core_wait_us = median_of(&play, CORE_WAIT_US);
    usual.presenting_us = median_of(&play, PRESENTING_US);
    const double noticed_us =
        fmax(fmin(least_hitch_share * usual.frame_us, always_noticed_us), never_noticed_us);
    usual.least_hitch_us = fmax(unusual_excess(&play, FRAME_US), noticed_us);
    const double work_us = unusual_excess(&play, WORK_US);
    usual.least_work_hitch_us = fmax(fmin(work_us, usual.least_hitch_us), noticed_us);
    free(play.values);
    return usual;
}

pb_usual_frame pb_find_usual_frame_near(const rp_profile_frame *frames, const pb_frame_clues *clues,
                                        size_t count, size_t first) {
    const size_t width = MIN(count, PB_FRAMES_AROUND);
    const size_t earlier = MAX(MIN(first + PB_FRAMES_ALIKE, count), width) - width;
    const size_t later = MIN(first, count - width);
    const pb_usual_frame before = pb_find_usual_frame(frames + earlier, clues + earlier, width);
    const pb_usual_frame after = pb_find_usual_frame(frames + later, clues + later, width);
    return after.frame_us > before.frame_us ? after : before;
}
