#include "race/choice.h"

#include "race/lead.h"

#include <math.h>

/* Those this close behind the leader get more rounds before one is chosen. */
static const double close_share = 0.03;
/* A tenth more memory costs a hundredth of the time, up to a limit, since a small game's memory
 * multiplies easily. Two huge pages are free. */
static const double time_for_memory = 0.1;
static const double highest_price = 0.1;
static const double free_bytes = 4 << 20;

double pb_memory_price(double bytes, double plain_bytes) {
    const double added_share = (bytes - plain_bytes - free_bytes) / plain_bytes;
    return added_share > 0 ? fmin(time_for_memory * added_share, highest_price) : 0;
}

double pb_merit(const char *name, double speedup, double memory_price) {
    double merit = speedup / (1 + memory_price);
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

void pb_keep_steadiest(pb_candidate *candidates, size_t count, const pb_candidate *leader,
                       double budget_us) {
    pb_candidate *steadiest = NULL;
    for (size_t i = 0; i < count; i++) {
        const bool shortest = steadiest == NULL || candidates[i].worst_us < steadiest->worst_us;
        if (shortest && pb_is_steadier(candidates[i].worst_us, leader->worst_us, budget_us)) {
            steadiest = &candidates[i];
        }
    }
    if (steadiest != NULL) {
        steadiest->kept = true;
    }
}
