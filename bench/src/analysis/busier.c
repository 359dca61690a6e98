#include "analysis/busier.h"

#include <math.h>
#include <stddef.h>
#include <sys/param.h>

enum {
    LEAST_STEADY_PARTS = 3
};

/* Two equal rates may differ by this many allocations through rounding. */
static const double rounding = 1e-6;

pb_parts pb_parts_of_play(uint32_t play_frames) {
    pb_parts parts = {.count = MIN(PB_RATE_PARTS, play_frames)};
    for (uint64_t frame = 0; frame < play_frames; frame++) {
        parts.frames[frame * parts.count / play_frames]++;
    }
    return parts;
}

pb_parts pb_parts_of_whole_run(void) {
    pb_parts parts = {.count = PB_RATE_PARTS};
    for (size_t part = 0; part < PB_RATE_PARTS; part++) {
        parts.frames[part] = 1.0 / PB_RATE_PARTS;
    }
    return parts;
}

void pb_pace_add(pb_pace *sum, const uint64_t allocations[PB_RATE_PARTS]) {
    for (size_t part = 0; part < PB_RATE_PARTS; part++) {
        sum->allocations[part] += allocations[part];
    }
}

static double all_frames(const pb_pace *pace) {
    double frames = 0;
    for (size_t part = 0; part < pace->parts->count; part++) {
        frames += pace->parts->frames[part];
    }
    return frames;
}

static double all_allocations(const pb_pace *pace) {
    double allocations = 0;
    for (size_t part = 0; part < pace->parts->count; part++) {
        allocations += (double)pace->allocations[part];
    }
    return allocations;
}

double pb_mean_rate(const pb_pace *pace) {
    return all_allocations(pace) / all_frames(pace);
}

double pb_steady_rate(const pb_pace *pace) {
    if (pace->parts->count < 2) {
        return pb_mean_rate(pace);
    }
    size_t busiest = 0;
    for (size_t part = 1; part < pace->parts->count; part++) {
        if (pace->allocations[part] > pace->allocations[busiest]) {
            busiest = part;
        }
    }
    return (all_allocations(pace) - (double)pace->allocations[busiest]) /
           (all_frames(pace) - pace->parts->frames[busiest]);
}

bool pb_is_steady(const pb_pace *pace) {
    uint32_t active_parts = 0;
    for (size_t part = 0; part < pace->parts->count; part++) {
        active_parts += pace->allocations[part] > 0;
    }
    return active_parts >= MIN(LEAST_STEADY_PARTS, pace->parts->count);
}

/* Whether a count is above another by more than the tolerance, and than chance gives small ones. */
static bool exceeds(double count, double expected, double tolerance) {
    const double chance = tolerance > 0 ? 3 * sqrt(expected) + 3 : rounding;
    return count > expected * (1 + tolerance) + chance;
}

bool pb_is_busier(const pb_pace *now, const pb_pace *before, double tolerance) {
    const double frames = fmin(all_frames(now), all_frames(before));
    return exceeds(pb_steady_rate(now) * frames, pb_steady_rate(before) * frames, tolerance) &&
           exceeds(pb_mean_rate(now) * frames, pb_mean_rate(before) * frames, tolerance);
}
