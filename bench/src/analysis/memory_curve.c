#include "analysis/memory_curve.h"

#include <scenarios/base.h>

#include <sys/param.h>

static const double first_step_seconds = 100e-6;

bool pb_memory_point_is_due(const pb_memory_curve *curve, double seconds) {
    return curve->count == 0 ||
           seconds >= curve->points[curve->count - 1].seconds + curve->step_seconds;
}

static void halve(pb_memory_curve *curve) {
    curve->count /= 2;
    for (size_t i = 0; i < curve->count; i++) {
        const uint64_t earlier_peak = curve->points[2 * i].peak_bytes;
        curve->points[i] = curve->points[2 * i + 1];
        curve->points[i].peak_bytes = MAX(earlier_peak, curve->points[i].peak_bytes);
    }
    curve->step_seconds *= 2;
}

void pb_add_memory_point(pb_memory_curve *curve, rp_memory_point point) {
    if (curve->points == NULL) {
        curve->points = sc_alloc(RP_MEMORY_POINTS, sizeof *curve->points);
        curve->step_seconds = first_step_seconds;
    }
    if (curve->count == RP_MEMORY_POINTS) {
        halve(curve);
    }
    curve->points[curve->count++] = point;
}

uint64_t pb_peak_live_bytes(const pb_memory_curve *curve) {
    uint64_t peak = 0;
    for (size_t i = 0; i < curve->count; i++) {
        peak = MAX(peak, curve->points[i].peak_bytes);
    }
    return peak;
}
