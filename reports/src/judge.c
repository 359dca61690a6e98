#include <reports/judge.h>

#include <reports/number.h>

#include <math.h>
#include <string.h>

double rp_time_in_round(rp_times times, size_t round) {
    size_t stride = times.stride_bytes ? times.stride_bytes / sizeof(double) : 1;
    return times.first[round * stride];
}

rp_moments rp_log_ratios(rp_times over, const rp_times *under) {
    rp_moments logarithms = {0};
    for (size_t round = 0; round < over.count; round++) {
        double dividend = rp_time_in_round(over, round);
        double divisor = under ? rp_time_in_round(*under, round) : 1;
        if (dividend > 0 && divisor > 0) {
            rp_moments_add(&logarithms, log(dividend / divisor));
        }
    }
    return logarithms;
}

rp_interval rp_typical_time(rp_times times) {
    const rp_moments logarithms = rp_log_ratios(times, NULL);
    return rp_moments_ratio(&logarithms);
}

rp_interval rp_speedup(rp_times times, rp_times other) {
    const rp_moments logarithms = rp_log_ratios(other, &times);
    return rp_moments_ratio(&logarithms);
}

double rp_control_stray(rp_times control, rp_times baseline) {
    return fabs(rp_speedup(control, baseline).value - 1);
}

rp_outcome rp_judge(rp_interval speedup, double noise) {
    double margin = 1 + fmax(noise, 0);
    if (speedup.low > 1 && speedup.value > margin) {
        return RP_OUTCOME_FASTER;
    }
    if (speedup.high < 1 && speedup.value < 1 / margin) {
        return RP_OUTCOME_SLOWER;
    }
    return isnan(speedup.low) ? RP_OUTCOME_UNKNOWN : RP_OUTCOME_NO_DIFFERENCE;
}

bool rp_is_negligible_time(double ns, double frame_seconds) {
    return ns < RP_NEGLIGIBLE_SHARE * frame_seconds * 1e9;
}

void rp_fastest_offer(rp_fastest *fastest, const void *entrant, double typical_time) {
    if (fastest->entrant == NULL || typical_time < fastest->time ||
        (isnan(fastest->time) && !isnan(typical_time))) {
        *fastest = (rp_fastest){entrant, typical_time};
    }
}

bool rp_is_own_malloc(const char *provider) {
    if (provider == NULL) {
        return false;
    }
    const char *slash = strrchr(provider, '/');
    return strcmp(slash != NULL ? slash + 1 : provider, "libgamepool_malloc.so") == 0;
}
