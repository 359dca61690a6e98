#include "analysis/pace.h"

#include <reports/statistics.h>
#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LONGEST_IN_MEDIANS = 4, /* a game does not catch up with all of a longer frame */
    FIRST_STEP = 2,         /* the first frame that has both its steps */
    LEAST_FRAMES_FOR_PEAKS = 8
};

static uint32_t part_of(const pb_parts *parts, uint32_t frame) {
    return (uint32_t)((uint64_t)frame * parts->count / parts->play_frames);
}

static double sum_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

static bool has_drifted(const double *lengths, uint32_t count, double mean) {
    double lead = 0;
    double most = 0;
    double least = 0;
    for (uint32_t frame = 0; frame < count; frame++) {
        lead += lengths[frame] - mean;
        most = fmax(most, lead);
        least = fmin(least, lead);
    }
    return most - least > mean;
}

static double median_of(const double *values, uint32_t count) {
    double *sorted = memcpy(sc_alloc(count, sizeof *sorted), values, count * sizeof *sorted);
    const double median = rp_quantile(sorted, count, 0.5);
    free(sorted);
    return median;
}

static void turn_into_steps(pb_parts *parts, double *lengths) {
    const uint32_t count = parts->play_frames;
    const double mean = fmax(sum_of(lengths, count) / count, 1);
    const double longest = LONGEST_IN_MEDIANS * fmax(median_of(lengths, count), 1);
    parts->has_drifted = has_drifted(lengths, count, mean);
    for (uint32_t frame = count - 1; frame > 0; frame--) {
        lengths[frame] = (fmin(lengths[frame], longest) - fmin(lengths[frame - 1], longest)) / mean;
    }
    for (uint32_t frame = FIRST_STEP; frame < count; frame++) {
        parts->step_squares += lengths[frame] * lengths[frame];
        parts->step_products += lengths[frame] * lengths[frame - 1];
    }
}

pb_parts pb_parts_of_play(uint32_t play_frames, double *lengths_us) {
    pb_parts parts = {.count = MIN(PB_RATE_PARTS, play_frames), .play_frames = play_frames};
    for (uint32_t frame = 0; frame < play_frames; frame++) {
        parts.frames[part_of(&parts, frame)]++;
        parts.seconds[part_of(&parts, frame)] += lengths_us != NULL ? lengths_us[frame] / 1e6 : 0;
    }
    if (lengths_us != NULL && play_frames > 0) {
        turn_into_steps(&parts, lengths_us);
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

double pb_frames_of(const pb_parts *parts) {
    return sum_of(parts->frames, parts->count);
}

double pb_seconds_of(const pb_parts *parts) {
    return sum_of(parts->seconds, parts->count);
}

static void add_to_rhythm(pb_rhythm *rhythm, uint32_t frame, double count, bool starts_burst) {
    rhythm->allocations += count;
    rhythm->squares += count * count;
    rhythm->frames++;
    if (!starts_burst) {
        return;
    }
    if (rhythm->bursts == 0) {
        rhythm->first_burst = frame;
    } else {
        rhythm->gap_squares += pow(frame - rhythm->last_burst, 2);
    }
    rhythm->last_burst = frame;
    rhythm->bursts++;
}

static void add_change(pb_pace *pace, pb_pace_trail *trail, const double *steps, uint32_t frame,
                       double change) {
    if (steps != NULL && frame >= FIRST_STEP && frame < pace->parts->play_frames) {
        pace->response[PB_THIS_FRAME] += change * steps[frame];
        pace->response[PB_FRAME_BEFORE] += change * steps[frame - 1];
        trail->change_squares += change * change;
    }
}

static void keep_if_peak(pb_pace_trail *trail, struct pb_peak peak) {
    for (size_t i = 0; i < PB_PEAK_FRAMES; i++) {
        if (peak.count > trail->peaks[i].count) {
            const struct pb_peak lower = trail->peaks[i];
            trail->peaks[i] = peak;
            peak = lower;
        }
    }
}

void pb_pace_add_frame(pb_pace *pace, pb_pace_trail *trail, const double *steps, uint32_t frame,
                       double count) {
    const bool goes_on = trail->last_count > 0 && trail->last_frame + 1 == frame;
    pace->allocations[part_of(pace->parts, frame)] += count;
    add_to_rhythm(&pace->rhythm, frame, count, !goes_on);
    if (goes_on) {
        add_change(pace, trail, steps, frame, count - trail->last_count);
    } else {
        add_change(pace, trail, steps, trail->last_frame + 1, -trail->last_count);
        add_change(pace, trail, steps, frame, count);
    }
    keep_if_peak(trail, (struct pb_peak){count, frame});
    trail->last_frame = frame;
    trail->last_count = count;
}

void pb_pace_finish(pb_pace *pace, const pb_pace_trail *trail) {
    pace->unrest = sqrt(trail->change_squares);
    const uint32_t frames = pace->parts->play_frames;
    if (frames < LEAST_FRAMES_FOR_PEAKS) {
        return;
    }
    double others = pb_total_of(pace);
    for (size_t i = 0; i < PB_PEAK_FRAMES; i++) {
        others -= trail->peaks[i].count;
    }
    for (size_t i = 0; i < PB_PEAK_FRAMES; i++) {
        const struct pb_peak peak = trail->peaks[i];
        pace->in_peaks[part_of(pace->parts, peak.frame)] +=
            fmax(peak.count - others / (frames - PB_PEAK_FRAMES), 0);
    }
}

void pb_pace_add(pb_pace *sum, const pb_pace *more, double factor) {
    for (size_t part = 0; part < PB_RATE_PARTS; part++) {
        sum->allocations[part] += factor * more->allocations[part];
        sum->in_peaks[part] += factor * more->in_peaks[part];
    }
    for (pb_lag lag = 0; lag < PB_LAG_COUNT; lag++) {
        sum->response[lag] += factor * more->response[lag];
    }
    sum->by_workers += factor * more->by_workers;
    sum->unrest += factor * more->unrest; /* the most that it can be, if they move together */
    if (more->rhythm.allocations > sum->rhythm.allocations) {
        sum->rhythm = more->rhythm;
    }
}

double pb_total_of(const pb_pace *pace) {
    return sum_of(pace->allocations, PB_RATE_PARTS);
}

double pb_mean_rate(const pb_pace *pace) {
    return pb_total_of(pace) / pb_frames_of(pace->parts);
}

double pb_steady_rate(const pb_pace *pace) {
    return (pb_total_of(pace) - sum_of(pace->in_peaks, PB_RATE_PARTS)) / pb_frames_of(pace->parts);
}

bool pb_is_spread(const pb_pace *pace) {
    uint32_t active_parts = 0;
    for (size_t part = 0; part < pace->parts->count; part++) {
        active_parts += pace->allocations[part] > 0;
    }
    return 8 * active_parts >= 3 * pace->parts->count;
}
