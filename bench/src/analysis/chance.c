#include "analysis/chance.h"

#include <math.h>
#include <sys/param.h>

enum {
    LEAST_STRETCHES = 6, /* from which a variance is taken */
    LEAST_REGULAR_BURSTS = 3
};

/* In standard errors. They are wide since a game has hundreds of sites. */
static const double rare_rate = 4.5;
static const double rare_count = 3.3;

double pb_series_mean(const pb_rate_series *series) {
    double sum = 0;
    for (size_t i = 0; i < series->count; i++) {
        sum += series->rates[i];
    }
    return sum / (double)series->count;
}

static pb_rate_series halved(const pb_rate_series *series) {
    pb_rate_series half = {.count = series->count / 2, .length = series->length};
    for (size_t i = 0; i < half.count; i++) {
        half.rates[i] = (series->rates[2 * i] + series->rates[2 * i + 1]) / 2;
    }
    return half;
}

/* The squares of the baseline's ups and downs that the new run does not repeat, at that scale. What
 * the new run adds counts for no more than the baseline's own, so no rise can excuse itself. */
static double unrepeated(const pb_rate_series *now, const pb_rate_series *before, double scale) {
    double squares = 0;
    for (size_t i = 1; i < before->count; i++) {
        const double change = before->rates[i] - before->rates[i - 1];
        const double repeated = scale * (now->rates[i] - now->rates[i - 1]);
        squares += fmin(pow(2 * change, 2), pow(change - repeated, 2));
    }
    return squares;
}

static double variance_of_mean(const pb_rate_series *now, const pb_rate_series *before,
                               double growth) {
    const double own = unrepeated(now, before, 0);
    const double paired = fmin(unrepeated(now, before, 1), unrepeated(now, before, 1 / growth));
    const double count = (double)before->count;
    return fmin(own, paired) / (2 * MAX(count - 1, 1)) / count;
}

/* A load that wanders slowly shows only between long stretches, so each length is tried. */
double pb_chance_in_rate(const pb_rate_series *now, const pb_rate_series *before) {
    const double rate_before = pb_series_mean(before);
    if (rate_before <= 0) {
        return 0;
    }
    const double growth = fmax(pb_series_mean(now) / rate_before, 1);
    pb_rate_series fresh = *now;
    pb_rate_series old = *before;
    double variance = 0;
    do {
        variance = fmax(variance, variance_of_mean(&fresh, &old, growth));
        fresh = halved(&fresh);
        old = halved(&old);
    } while (old.count >= LEAST_STRETCHES);
    /* As with any count of events, the new run's variance grows with its mean. */
    return rare_rate * sqrt(variance * (1 + growth * before->length / now->length));
}

bool pb_is_bursty(const pb_pace *pace) {
    const pb_rhythm *rhythm = &pace->rhythm;
    const double frames = pace->parts->play_frames;
    const bool is_one_site = rhythm->allocations >= 0.9 * pb_total_of(pace);
    return frames > 0 && is_one_site && rhythm->frames <= frames / 3 &&
           rhythm->frames <= rhythm->bursts * fmax(4, frames / 50);
}

/* The gaps' deviation as a share of their mean. It is 1 for bursts that come at random, and is
 * taken to be so unless there are enough even gaps to show a timer. */
static double unevenness(const pb_rhythm *rhythm) {
    if (rhythm->bursts < LEAST_REGULAR_BURSTS) {
        return 1;
    }
    const double gaps = rhythm->bursts - 1;
    const double mean = (rhythm->last_burst - rhythm->first_burst) / gaps;
    const double share = sqrt(fmax(rhythm->gap_squares / gaps - mean * mean, 0)) / mean;
    return share < fmin(0.02 * gaps, 0.35) ? share : fmax(share, 1);
}

double pb_chance_in_bursts(const pb_rhythm *now, const pb_rhythm *before, double expected) {
    const double uneven = before->bursts > 0 ? unevenness(before) : fmin(unevenness(now), 1);
    const double at_the_ends = 1 + (before->bursts > 0 ? expected / before->bursts : 0);
    return fmax(rare_count * uneven * sqrt(now->bursts + expected), at_the_ends);
}

/* The frames of one burst are alike, so it is the bursts that count as samples. */
static double variance_of_size(const pb_rhythm *rhythm) {
    const double mean = rhythm->allocations / rhythm->frames;
    return fmax(rhythm->squares / rhythm->frames - mean * mean, 0) / MAX(rhythm->bursts - 1, 1);
}

double pb_chance_in_burst_size(const pb_rhythm *now, const pb_rhythm *before) {
    const double for_few = 1 + 4.0 / MIN(now->bursts, before->bursts);
    return rare_count * for_few * sqrt(variance_of_size(now) + variance_of_size(before));
}
