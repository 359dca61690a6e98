#include "game/verdict.h"

#include <reports/judge.h>

#include <math.h>

bool pb_shows_no_difference(rp_interval speedup, double resolution) {
    return speedup.high < 1 + resolution && speedup.low > 1 / (1 + resolution);
}

static void judge_control(rp_race *race) {
    for (size_t i = 0; i < race->entrant_count; i++) {
        if (race->entrants[i].role == RP_ENTRANT_CONTROL) {
            const rp_interval speedup = race->entrants[i].speedup;
            race->control_stray = fabs(speedup.value - 1);
            race->disturbed = speedup.low < 1 - RP_CALM_SHARE || speedup.high > 1 + RP_CALM_SHARE;
        }
    }
}

/* Pools and other builds are reported, but are no line to ship. */
static bool may_win(const rp_entrant *entrant) {
    return entrant->outcome == RP_OUTCOME_FASTER && entrant->role == RP_ENTRANT_ALLOCATOR &&
           entrant->stage != RP_STAGE_DROPPED && !entrant->other_work;
}

void pb_judge_entrants(rp_race *race) {
    judge_control(race);
    const double noise = fmax(race->control_stray, race->least_gain);
    rp_fastest fastest = {0};
    race->leanest = &race->entrants[0];
    for (size_t i = 1; i < race->entrant_count; i++) {
        rp_entrant *entrant = &race->entrants[i];
        if (entrant->role == RP_ENTRANT_CONTROL) {
            continue;
        }
        entrant->outcome = rp_judge(entrant->speedup, noise);
        if (entrant->outcome == RP_OUTCOME_NO_DIFFERENCE &&
            (race->hides_gains || !pb_shows_no_difference(entrant->speedup, PB_RESOLUTION))) {
            entrant->lead.mean = RP_FOUND_UNSURE;
        }
        if (may_win(entrant)) {
            rp_fastest_offer(&fastest, entrant, 1 / entrant->speedup.value);
        }
        if (!entrant->other_work &&
            entrant->peak_anonymous_bytes < race->leanest->peak_anonymous_bytes) {
            race->leanest = entrant;
        }
    }
    race->fastest = fastest.entrant;
}
