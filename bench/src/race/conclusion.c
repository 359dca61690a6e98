#include "race/conclusion.h"

#include <reports/judge.h>

void pb_weigh_pools(rp_entrant *pools, const rp_entrant *beneath) {
    pools->saved_seconds = beneath->times.cpu_seconds - pools->times.cpu_seconds;
    pools->saved_share = pools->saved_seconds / beneath->times.cpu_seconds;
}

static bool lie_apart(rp_interval a, rp_interval b) {
    return a.high < b.low || a.low > b.high;
}

/* The fastest in turns does not win if it is slower alone. */
static const rp_entrant *find_winner(const rp_race *race) {
    if (race->fastest == NULL || rp_judge(race->alone, 0) == RP_OUTCOME_SLOWER) {
        return NULL;
    }
    return race->fastest;
}

static rp_stage stage_reached(const rp_entrant *entrant, const rp_entrant *winner) {
    if (entrant->rounds == 0 || entrant->failed) {
        return RP_STAGE_NONE;
    }
    if (entrant->stage == RP_STAGE_DROPPED) {
        return RP_STAGE_DROPPED;
    }
    return entrant == winner ? RP_STAGE_WINNER : RP_STAGE_FINAL;
}

static rp_race_advice advise_without_winner(const rp_race *race) {
    bool tried_mallocs = false;
    bool gains_otherwise = false;
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        if (entrant->role == RP_ENTRANT_ALLOCATOR) {
            tried_mallocs = true;
        } else if (entrant->outcome == RP_OUTCOME_FASTER) {
            gains_otherwise = true;
        }
    }
    if (!gains_otherwise) {
        return RP_ADVISE_NO_CHANGE;
    }
    return tried_mallocs ? RP_ADVISE_SAME_MALLOC : RP_ADVISE_NOTHING_MORE;
}

void pb_conclude_race(rp_race *race) {
    const rp_entrant *winner = find_winner(race);
    race->disagree = race->fastest != NULL && lie_apart(race->alone, race->fastest->speedup);
    for (size_t i = 0; i < race->entrant_count; i++) {
        race->entrants[i].stage = stage_reached(&race->entrants[i], winner);
    }
    race->advice = winner != NULL ? RP_ADVISE_FASTEST : advise_without_winner(race);
}
