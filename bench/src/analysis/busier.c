/* Both runs are measured in the baseline's frames. For a site that goes by the clock, a frame of
 * the new run counts as so many of those as it lasts. */
#include "analysis/busier.h"

#include "analysis/chance.h"
#include "analysis/clock_share.h"

#include <math.h>
#include <sys/param.h>

enum {
    SPARE_ALLOCATIONS = 3,
    LEAST_BURSTS = 3,        /* to show their usual size */
    ENOUGH_BURSTS = 8,       /* to show their own variation */
    MOST_SCENES = 4,         /* more rows of frames than this come and go by chance */
    LEAST_SIZE_RISE = 8,     /* allocations, over all the bursts */
    LEAST_EQUAL_TOTAL = 100, /* fewer may be equal by chance */
};

static const double rounding = 1e-6;    /* by which two equal counts may differ */
static const double same_total = 0.005; /* a share, as are the next two */
static const double same_length = 0.05;
static const double same_rate = 0.03;
static const double about_as_well = 1.25;

typedef struct comparison {
    const pb_pace *now, *before;
    double tolerance;
    double clock_share;
} comparison;

static double length_of_part(const comparison *runs, const pb_parts *parts, size_t part) {
    if (runs->clock_share == 0) {
        return parts->frames[part];
    }
    const pb_parts *baseline = runs->before->parts;
    const double by_clock = parts->seconds[part] / pb_seconds_of(baseline) * pb_frames_of(baseline);
    return (1 - runs->clock_share) * parts->frames[part] + runs->clock_share * by_clock;
}

static double length_of(const comparison *runs, const pb_pace *pace) {
    double length = 0;
    for (size_t part = 0; part < pace->parts->count; part++) {
        length += length_of_part(runs, pace->parts, part);
    }
    return length;
}

/* The first `length` of a run, cut anew into equal stretches. */
static pb_rate_series series_of(const comparison *runs, const pb_pace *pace, double length,
                                bool has_peaks) {
    pb_rate_series series = {.count = MIN(runs->now->parts->count, runs->before->parts->count),
                             .length = length};
    const double stretch = length / (double)series.count;
    double start = 0;
    for (size_t part = 0; part < pace->parts->count; part++) {
        const double count = pace->allocations[part] - (has_peaks ? 0 : pace->in_peaks[part]);
        const double end = start + fmax(length_of_part(runs, pace->parts, part), rounding);
        for (size_t i = (size_t)fmin(start / stretch, PB_RATE_PARTS);
             i < series.count && (double)i * stretch < end; i++) {
            const double shared =
                fmin(end, (double)(i + 1) * stretch) - fmax(start, (double)i * stretch);
            series.rates[i] += count * shared / (end - start) / stretch;
        }
        start = end;
    }
    return series;
}

typedef struct series_pair {
    pb_rate_series now, before;
} series_pair;

/* Of each whole run, or with `only_shared` of as much of each as the shorter has. */
static series_pair both_series(const comparison *runs, bool only_shared, bool has_peaks) {
    const double now = length_of(runs, runs->now);
    const double before = length_of(runs, runs->before);
    const double shared = fmin(now, before);
    return (series_pair){series_of(runs, runs->now, only_shared ? shared : now, has_peaks),
                         series_of(runs, runs->before, only_shared ? shared : before, has_peaks)};
}

static double rise_of(const series_pair *pair) {
    return pb_series_mean(&pair->now) - pb_series_mean(&pair->before);
}

/* Whether the rise is beyond the tolerance and `chance` together. */
static bool exceeds(const comparison *runs, const series_pair *pair, double chance) {
    const bool is_exact = runs->tolerance == 0;
    const double allowed =
        hypot(runs->tolerance * pb_series_mean(&pair->before), is_exact ? 0 : chance);
    double spare = is_exact ? rounding * (1 + pb_total_of(runs->before)) : SPARE_ALLOCATIONS;
    if (runs->clock_share > 0 && runs->before->rhythm.frames > 0) {
        /* A tick at each end of play may fall either side of it. */
        spare += 2 * runs->before->rhythm.allocations / runs->before->rhythm.frames;
    }
    return rise_of(pair) > allowed + spare / fmin(pair->now.length, pair->before.length);
}

static double expected_bursts(const comparison *runs) {
    return runs->before->rhythm.bursts * length_of(runs, runs->now) / length_of(runs, runs->before);
}

static bool has_more_bursts(const comparison *runs) {
    const double expected = expected_bursts(runs);
    const pb_rhythm *now = &runs->now->rhythm;
    return now->bursts - expected > pb_chance_in_bursts(now, &runs->before->rhythm, expected);
}

static double burst_size(const pb_pace *pace) {
    return pace->rhythm.allocations / pace->rhythm.frames;
}

/* Chance in their number would hide this in the rate. Larger and fewer bursts are only batching. */
static rp_rise judge_burst_size(const comparison *runs) {
    const pb_rhythm *now = &runs->now->rhythm;
    const pb_rhythm *before = &runs->before->rhythm;
    if (MAX(now->bursts, before->bursts) < LEAST_BURSTS || MIN(now->bursts, before->bursts) == 0) {
        return RP_NOT_BUSIER;
    }
    const double expected = expected_bursts(runs);
    if (expected - now->bursts > pb_chance_in_bursts(now, before, expected)) {
        return RP_NOT_BUSIER;
    }
    double usual = burst_size(runs->before);
    /* A burst that takes time, as another thread's does, falls into fewer frames if they are long.
     */
    if (runs->before->by_workers > 0 || before->frames > 2 * before->bursts) {
        usual *= fmax(pb_slowdown(runs->now->parts, runs->before->parts), 1);
    }
    const double rise = burst_size(runs->now) - usual;
    if (rise <= hypot(runs->tolerance * usual, pb_chance_in_burst_size(now, before)) ||
        rise * now->frames <= LEAST_SIZE_RISE) {
        return RP_NOT_BUSIER;
    }
    return MIN(now->bursts, before->bursts) < LEAST_BURSTS ? RP_FEW_BURSTS : RP_BUSIER;
}

/* A scene's edges look like variation when they fall differently, but its level is steady. */
static bool has_higher_level(const comparison *runs) {
    const pb_rhythm *now = &runs->now->rhythm;
    const pb_rhythm *before = &runs->before->rhythm;
    if (runs->clock_share > 0 || before->frames == 0 || pb_is_bursty(runs->before) ||
        now->allocations < pb_total_of(runs->now) ||
        before->allocations < pb_total_of(runs->before)) {
        return false;
    }
    const double usual = burst_size(runs->before);
    return burst_size(runs->now) - usual >
           hypot(runs->tolerance * usual, pb_chance_in_burst_size(now, before));
}

/* Frames in which it does not run, as of a longer menu, would hide this in the rate. */
static bool has_diluted_rise(const comparison *runs) {
    return has_higher_level(runs) && runs->now->rhythm.bursts <= MOST_SCENES &&
           runs->before->rhythm.bursts <= MOST_SCENES &&
           pb_total_of(runs->now) >
               (1 + runs->tolerance) * pb_total_of(runs->before) + SPARE_ALLOCATIONS;
}

/* A menu or a wait does the same in each of its frames, and makes the run longer by as many. */
static bool has_longer_scene(const comparison *runs) {
    const pb_rhythm *now = &runs->now->rhythm;
    const pb_rhythm *before = &runs->before->rhythm;
    const bool is_scene =
        before->frames > 0 && before->frames < 0.9 * pb_frames_of(runs->before->parts);
    if (runs->tolerance == 0 || !is_scene || pb_is_bursty(runs->before) ||
        MAX(now->bursts, before->bursts) > MOST_SCENES) {
        return false;
    }
    const double more_in_scene = (double)now->frames - before->frames;
    const double more_in_run = pb_frames_of(runs->now->parts) - pb_frames_of(runs->before->parts);
    const double level = pb_total_of(runs->now) / now->frames;
    return more_in_scene > 0 && more_in_scene <= (1 + runs->tolerance) * more_in_run &&
           level <= (1 + runs->tolerance) * pb_total_of(runs->before) / before->frames;
}

static bool has_higher_rate(const comparison *runs, bool only_shared) {
    const series_pair all = both_series(runs, only_shared, true);
    const series_pair calm = both_series(runs, only_shared, false);
    if (!exceeds(runs, &all, 0) || !exceeds(runs, &calm, 0)) {
        return false;
    }
    const bool was_bursty = pb_is_bursty(runs->before);
    if (was_bursty && pb_is_bursty(runs->now) && runs->tolerance > 0) {
        if (has_more_bursts(runs)) {
            return true;
        }
        if (runs->before->rhythm.bursts < ENOUGH_BURSTS) {
            return false;
        }
    }
    return has_higher_level(runs) ||
           exceeds(runs, &calm, pb_chance_in_rate(&calm.now, &calm.before));
}

static double misfit_at(const series_pair *pair, double scale) {
    double sum = 0;
    for (size_t i = 0; i < pair->now.count; i++) {
        sum += fabs(pair->now.rates[i] - scale * pair->before.rates[i]);
    }
    return sum;
}

/* How far the two differ in shape, also if one has risen throughout. */
static double misfit(const series_pair *pair) {
    const double before = pb_series_mean(&pair->before);
    const double scale = before > 0 ? pb_series_mean(&pair->now) / before : 1;
    return fmin(misfit_at(pair, 1), misfit_at(pair, fmax(scale, 1)));
}

/* Whether one run is the start of the other, and not another sample of the same steady play. */
static bool is_start_of_other(const comparison *runs) {
    if (fabs(length_of(runs, runs->now) / length_of(runs, runs->before) - 1) < same_length) {
        return false;
    }
    const series_pair whole = both_series(runs, false, true);
    const series_pair shared = both_series(runs, true, true);
    /* A site that slows down, as a cache does, has the same shape in any stretch. */
    const bool is_unchanged_start = length_of(runs, runs->now) < length_of(runs, runs->before) &&
                                    !exceeds(runs, &shared, 0) &&
                                    misfit_at(&shared, 1) < about_as_well * misfit(&whole);
    return is_unchanged_start || misfit(&shared) < misfit(&whole) / 2;
}

static rp_rise judge_rate(const comparison *runs) {
    const bool only_shared = is_start_of_other(runs);
    if (has_higher_rate(runs, only_shared)) {
        return has_longer_scene(runs) ? RP_LONGER_SCENE : RP_BUSIER;
    }
    const bool is_longer = length_of(runs, runs->now) > length_of(runs, runs->before);
    if (only_shared && is_longer && has_higher_rate(runs, false)) {
        return RP_BUSIER_LATER;
    }
    const series_pair all = both_series(runs, only_shared, true);
    if (!exceeds(runs, &all, 0)) {
        return RP_NOT_BUSIER;
    }
    const series_pair calm = both_series(runs, only_shared, false);
    /* A site that the baseline lacks has shown no variation that could excuse it. */
    const bool is_new = pb_total_of(runs->before) == 0;
    return exceeds(runs, &calm, 0) && !is_new ? RP_WITHIN_CHANCE : RP_ONE_BURST;
}

/* Its rates are those of the stretches that were compared. */
static pb_change describe_rates(const comparison *runs, rp_rise kind) {
    const pb_parts *parts = runs->before->parts;
    const series_pair all =
        both_series(runs, kind != RP_BUSIER_LATER && is_start_of_other(runs), true);
    const bool by_clock = runs->clock_share > 0.5;
    const double unit = by_clock ? pb_frames_of(parts) / pb_seconds_of(parts) : 1;
    const rp_measure usual = parts->play_frames > 0 ? RP_A_FRAME : RP_IN_ALL;
    return (pb_change){.kind = kind,
                       .measure = by_clock ? RP_A_SECOND : usual,
                       .now = unit * pb_series_mean(&all.now),
                       .before = unit * pb_series_mean(&all.before),
                       .added = rise_of(&all) * all.now.length,
                       .factor = length_of(runs, runs->now) / pb_frames_of(runs->now->parts)};
}

static pb_change compare_by(comparison runs, double clock_share) {
    runs.clock_share = clock_share;
    pb_change change = describe_rates(&runs, judge_rate(&runs));
    const bool is_bursty = pb_is_bursty(runs.now) && pb_is_bursty(runs.before);
    const rp_rise of_bursts = is_bursty ? judge_burst_size(&runs) : RP_NOT_BUSIER;
    const bool is_diluted = change.kind != RP_BUSIER && has_diluted_rise(&runs);
    if (of_bursts > change.kind || is_diluted) {
        change.kind = is_diluted ? RP_BUSIER : of_bursts;
        change.measure = RP_A_BURST;
        change.now = burst_size(runs.now);
        change.before = burst_size(runs.before);
        change.added = (change.now - change.before) * runs.now->rhythm.frames;
    }
    return change;
}

static bool agrees(comparison runs, double clock_share) {
    runs.clock_share = clock_share;
    const series_pair calm = both_series(&runs, false, false);
    const double margin = same_rate * pb_series_mean(&calm.before);
    return fabs(rise_of(&calm)) <= hypot(margin, pb_chance_in_rate(&calm.now, &calm.before) / 2);
}

static bool is_constant(const pb_pace *pace) {
    return pace->unrest == 0;
}

/* Most sites go by the frame, so that measure is believed where it finds the two runs alike. */
static pb_change compare_both_ways(comparison runs) {
    pb_change by_frame = compare_by(runs, 0);
    const pb_change by_clock = compare_by(runs, 1);
    if (by_frame.kind != RP_BUSIER && by_clock.kind != RP_BUSIER) {
        by_frame.factor = fmax(by_frame.factor, by_clock.factor);
        return by_frame;
    }
    if (by_frame.kind == by_clock.kind || (by_frame.kind != RP_BUSIER && agrees(runs, 0))) {
        return by_frame;
    }
    if (is_constant(runs.now) && is_constant(runs.before) && !agrees(runs, 1)) {
        return by_frame;
    }
    pb_change doubtful = by_frame.kind == RP_BUSIER ? by_frame : by_clock;
    doubtful.kind = RP_BUSIER_OR_SPEED;
    doubtful.factor = fmax(by_frame.factor, by_clock.factor);
    return doubtful;
}

/* A fixed amount of work, however many frames and seconds it took. */
static bool has_same_total(const pb_pace *now, const pb_pace *before) {
    const double total = pb_total_of(before);
    const double lengths = pb_frames_of(now->parts) / pb_frames_of(before->parts);
    return total >= LEAST_EQUAL_TOTAL && fabs(lengths - 1) >= same_length && !is_constant(before) &&
           fabs(pb_total_of(now) - total) <= same_total * total;
}

pb_change pb_compare_paces(const pb_pace *now, const pb_pace *before, double tolerance) {
    const comparison runs = {.now = now, .before = before, .tolerance = tolerance};
    const double clock_share = pb_clock_share(now, before);
    const pb_change change =
        isnan(clock_share) ? compare_both_ways(runs) : compare_by(runs, clock_share);
    const bool may_be_fixed_work = tolerance > 0 && (clock_share != 0 || !pb_is_spread(now));
    if (change.kind != RP_NOT_BUSIER && change.measure != RP_A_BURST && may_be_fixed_work &&
        has_same_total(now, before)) {
        return (pb_change){
            RP_NOT_BUSIER,       RP_IN_ALL, pb_total_of(now),
            pb_total_of(before), 0,         pb_frames_of(before->parts) / pb_frames_of(now->parts)};
    }
    return change;
}

rp_rise pb_compare_by_frame(const pb_pace *now, const pb_pace *before, double tolerance) {
    return judge_rate(&(comparison){.now = now, .before = before, .tolerance = tolerance});
}
