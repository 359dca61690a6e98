/* By how much may a site differ between two runs of one build? By its own variation within them. */
#ifndef BENCH_ANALYSIS_CHANCE_H
#define BENCH_ANALYSIS_CHANCE_H

#include "analysis/pace.h"

#include <stddef.h>

/* A site's rates in equal stretches of a run. */
typedef struct pb_rate_series {
    double rates[PB_RATE_PARTS];
    size_t count;
    double length; /* of them all, in the unit of the rates */
} pb_rate_series;

double pb_series_mean(const pb_rate_series *series);

/* The largest rise in the mean rate that chance explains. The series have the same count. */
double pb_chance_in_rate(const pb_rate_series *now, const pb_rate_series *before);

/* Whether a site allocates in short bursts with pauses between them. */
bool pb_is_bursty(const pb_pace *pace);

/* The largest difference from `expected` bursts that chance explains. */
double pb_chance_in_bursts(const pb_rhythm *now, const pb_rhythm *before, double expected);

/* The same for the mean count of the frames in which it allocates. Both have such frames. */
double pb_chance_in_burst_size(const pb_rhythm *now, const pb_rhythm *before);

#endif
