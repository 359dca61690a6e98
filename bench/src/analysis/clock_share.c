#include "analysis/clock_share.h"

#include <math.h>

static const double sure_errors = 4; /* standard errors */
static const double near_an_end = 0.25;
static const double same_speed = 0.02;

typedef struct estimate {
    double value, margin;
} estimate;

double pb_slowdown(const pb_parts *now, const pb_parts *before) {
    if (pb_seconds_of(now) <= 0 || pb_seconds_of(before) <= 0) {
        return 1;
    }
    return pb_seconds_of(now) / pb_frames_of(now) / (pb_seconds_of(before) / pb_frames_of(before));
}

/* By least squares: by what share the count changes when a frame's length does, for each lag. */
static bool fit_responses(const pb_pace *pace, estimate responses[PB_LAG_COUNT]) {
    const pb_parts *parts = pace->parts;
    const double rate = pb_mean_rate(pace);
    const double determinant = pow(parts->step_squares, 2) - pow(parts->step_products, 2);
    if (!parts->has_drifted || rate == 0 || determinant <= 0) {
        return false;
    }
    double unexplained = pow(pace->unrest, 2);
    for (pb_lag lag = 0; lag < PB_LAG_COUNT; lag++) {
        const double other = pace->response[PB_LAG_COUNT - 1 - lag];
        const double slope =
            (parts->step_squares * pace->response[lag] - parts->step_products * other) /
            determinant;
        responses[lag].value = slope / rate;
        unexplained -= slope * pace->response[lag];
    }
    const double variance = fmax(unexplained, 0) / parts->play_frames;
    for (pb_lag lag = 0; lag < PB_LAG_COUNT; lag++) {
        responses[lag].margin =
            sure_errors * sqrt(variance * parts->step_squares / determinant) / rate;
    }
    return true;
}

static double share_from(estimate response) {
    const bool may_be_frames = response.value <= fmax(response.margin, near_an_end);
    const bool may_be_clock = response.value >= 1 - fmax(response.margin, near_an_end);
    /* Far above 1, it is a burst that once followed a hitch. */
    if (response.value - response.margin > 2 || (may_be_frames && may_be_clock)) {
        return NAN;
    }
    if (may_be_frames || may_be_clock) {
        return may_be_clock ? 1 : 0;
    }
    return response.value;
}

/* On the frame's own thread, a count that rises with that frame's length may be its cause. */
static double share_in_run(const pb_pace *pace) {
    estimate responses[PB_LAG_COUNT];
    if (!fit_responses(pace, responses)) {
        return NAN;
    }
    const estimate during = responses[PB_THIS_FRAME];
    const estimate after = responses[PB_FRAME_BEFORE];
    const estimate both = {during.value + after.value, during.margin + after.margin};
    if (2 * pace->by_workers > pb_total_of(pace)) {
        return share_from(during) == 1 ? 1 : share_from(both);
    }
    const double share = share_from(after);
    const bool may_rise_during = share_from(during) != 0 && !pace->parts->allocation_sets_pace;
    return share == 0 && may_rise_during ? NAN : share;
}

/* A site that goes by the clock skips frames on a quick machine, and fewer on a slow one. */
static double share_by_skipped_frames(const pb_pace *now, const pb_pace *before) {
    const double frames = pb_frames_of(now->parts);
    const double active = now->rhythm.frames / frames;
    const double active_before = before->rhythm.frames / pb_frames_of(before->parts);
    const double slowdown = pb_slowdown(now->parts, before->parts);
    if (active == 0 || active_before == 0) {
        return NAN;
    }
    const double in_slower = slowdown > 1 ? active : active_before;
    const double in_quicker = slowdown > 1 ? active_before : active;
    const double by_clock = fmin(in_quicker * fmax(slowdown, 1 / slowdown), 1);
    if (by_clock < in_quicker * (1 + 2 * same_speed)) {
        return NAN;
    }
    return fabs(log(in_slower / by_clock)) < fabs(log(in_slower / in_quicker)) ? 1 : 0;
}

/* The baseline is asked first, so that what a regression adds cannot change the measure. */
double pb_clock_share(const pb_pace *now, const pb_pace *before) {
    if (fabs(pb_slowdown(now->parts, before->parts) - 1) < same_speed || pb_total_of(before) == 0) {
        return 0;
    }
    double share = share_in_run(before);
    if (isnan(share)) {
        share = share_in_run(now);
    }
    return isnan(share) ? share_by_skipped_frames(now, before) : share;
}
