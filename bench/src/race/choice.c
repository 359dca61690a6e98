#include "race/choice.h"

/* Those this close behind the leader get more rounds before one is chosen. */
static const double close_share = 0.03;

double pb_merit(const char *name, double speedup) {
    double merit = speedup;
    for (; *name != '\0'; name++) {
        if (*name == '=') {
            merit *= 1 - PB_LEAST_GAIN / 2;
        }
    }
    return merit;
}

static bool is_ahead(const pb_candidate *candidate, const pb_candidate *other) {
    return candidate->merit > other->merit ||
           (candidate->merit == other->merit && candidate < other);
}

const pb_candidate *pb_keep_best(pb_candidate *candidates, size_t count, size_t most) {
    if (count == 0) {
        return NULL;
    }
    const pb_candidate *leader = &candidates[0];
    for (size_t i = 1; i < count; i++) {
        if (is_ahead(&candidates[i], leader)) {
            leader = &candidates[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        pb_candidate *candidate = &candidates[i];
        size_t ahead = 0;
        for (size_t other = 0; other < count; other++) {
            if (is_ahead(&candidates[other], candidate)) {
                ahead++;
            }
        }
        const bool close = candidate->merit >= leader->merit * (1 - close_share);
        candidate->kept = candidate == leader || (ahead < most && close);
    }
    return leader;
}
