/* Live bytes over time, in a bounded number of points however long the game ran. */
#ifndef BENCH_ANALYSIS_MEMORY_CURVE_H
#define BENCH_ANALYSIS_MEMORY_CURVE_H

#include <reports/profile.h>

/* Start from a zeroed one, and free its points. */
typedef struct pb_memory_curve {
    rp_memory_point *points; /* at most RP_MEMORY_POINTS */
    size_t count;
    double step_seconds;
} pb_memory_curve;

/* Whether enough time has passed since the last point. */
bool pb_memory_point_is_due(const pb_memory_curve *curve, double seconds);

/* When the points run out, every other one goes, and they come half as often. No peak is lost. */
void pb_add_memory_point(pb_memory_curve *curve, rp_memory_point point);

uint64_t pb_peak_live_bytes(const pb_memory_curve *curve);

#endif
