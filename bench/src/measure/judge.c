#include "measure/judge.h"

#include <math.h>

double pb_time_in_round(pb_times times, size_t round) {
    size_t stride = times.stride_bytes ? times.stride_bytes / sizeof(double) : 1;
    return times.first[round * stride];
}

/* A NULL `under` divides by 1. */
static rp_interval mean_ratio(pb_times over, const pb_times *under) {
    rp_moments logarithms = {0};
    for (size_t round = 0; round < over.count; round++) {
        double dividend = pb_time_in_round(over, round);
        double divisor = under ? pb_time_in_round(*under, round) : 1;
        if (dividend > 0 && divisor > 0) {
            rp_moments_add(&logarithms, log(dividend / divisor));
        }
    }
    return rp_moments_ratio(&logarithms);
}

rp_interval pb_typical_time(pb_times times) {
    return mean_ratio(times, NULL);
}

rp_interval pb_speedup(pb_times own, pb_times other) {
    return mean_ratio(other, &own);
}

double pb_control_stray(pb_times control, pb_times baseline) {
    return fabs(pb_speedup(control, baseline).value - 1);
}

rp_outcome pb_judge(rp_interval speedup, double noise) {
    double margin = 1 + fmax(noise, 0);
    if (speedup.low > 1 && speedup.value > margin) {
        return RP_OUTCOME_FASTER;
    }
    if (speedup.high < 1 && speedup.value < 1 / margin) {
        return RP_OUTCOME_SLOWER;
    }
    return isnan(speedup.low) ? RP_OUTCOME_UNKNOWN : RP_OUTCOME_NO_DIFFERENCE;
}

size_t pb_fastest(const pb_times *contenders, size_t count) {
    size_t fastest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double time = pb_typical_time(contenders[i]).value;
        if (time < least) {
            fastest = i;
            least = time;
        }
    }
    return fastest;
}
