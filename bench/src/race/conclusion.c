#include "race/conclusion.h"

#include "game/verdict.h"
#include "race/lead.h"

#include <reports/judge.h>

/* A few runs alone show only a larger difference than this share. */
static const double least_difference_alone = 0.05;

void pb_weigh_pools(rp_entrant *pools, const rp_entrant *beneath) {
    pools->saved_seconds = beneath->times.cpu_seconds - pools->times.cpu_seconds;
    pools->saved_share = pools->saved_seconds / beneath->times.cpu_seconds;
}

static bool is_finalist(const rp_entrant *entrant) {
    return entrant->role != RP_ENTRANT_BASELINE && entrant->role != RP_ENTRANT_CONTROL &&
           entrant->rounds > 0 && entrant->stage != RP_STAGE_DROPPED && !entrant->failed &&
           !entrant->other_work;
}

static pb_bar bar_of(const rp_race *race, double memory_price) {
    pb_bar bar = {.least_gain = PB_LEAST_GAIN + memory_price, .budget_us = race->budget_us};
    for (size_t i = 0; i < race->entrant_count; i++) {
        if (race->entrants[i].role == RP_ENTRANT_CONTROL) {
            bar.control = &race->entrants[i].lead;
        }
    }
    return bar;
}

/* A build that allocates twice as often would look twice as fast. */
static bool has_no_measure(const rp_race *race, const rp_entrant *entrant) {
    return race->work == RP_WORK_ALLOCATION && entrant->role == RP_ENTRANT_COMMAND;
}

static void judge_entrant(const rp_race *race, rp_entrant *entrant) {
    pb_bar bar = bar_of(race, 0);
    if (entrant->stage == RP_STAGE_DROPPED) {
        bar.control = NULL;
    }
    pb_lead_judge(&entrant->lead, bar);
    pb_lead_judge(&entrant->over_plain, bar_of(race, entrant->memory_price));
    const bool may_be_hidden = race->spin != RP_SPIN_NONE && entrant->lead.mean == RP_FOUND_SAME;
    if (entrant->rounds > 0 && (may_be_hidden || has_no_measure(race, entrant))) {
        entrant->lead.mean = RP_FOUND_UNSURE;
    }
}

/* A setting whose plain malloc failed has only the baseline to beat. */
static bool beats_its_plain_malloc(const rp_race *race, const rp_entrant *entrant) {
    return entrant->over_plain.rounds == 0 || pb_lead_wins(&entrant->over_plain, race->budget_us);
}

static bool wins(const rp_race *race, const rp_entrant *entrant) {
    return is_finalist(entrant) && pb_lead_wins(&entrant->lead, race->budget_us) &&
           beats_its_plain_malloc(race, entrant);
}

static bool misses_less(const rp_race *race, const rp_entrant *entrant, const rp_entrant *other) {
    const double other_us = other->lead.worst_us.value;
    return entrant->lead.worst == RP_FOUND_BETTER && other_us > race->budget_us &&
           pb_is_steadier(entrant->lead.worst_us.value, other_us, race->budget_us);
}

/* Of two that win. */
static bool is_better(const rp_race *race, const rp_entrant *entrant, const rp_entrant *other) {
    if (&race->entrants[entrant->plain] == other || misses_less(race, entrant, other)) {
        return true;
    }
    if (&race->entrants[other->plain] == entrant || misses_less(race, other, entrant)) {
        return false;
    }
    return entrant->speedup.value > other->speedup.value;
}

void pb_judge_final(rp_race *race) {
    pb_judge_entrants(race);
    race->fastest = NULL;
    for (size_t i = 1; i < race->entrant_count; i++) {
        rp_entrant *entrant = &race->entrants[i];
        if (entrant->role != RP_ENTRANT_CONTROL) {
            judge_entrant(race, entrant);
        }
        /* Pools and other builds are reported, but are no line to ship. */
        if (entrant->role == RP_ENTRANT_ALLOCATOR && wins(race, entrant) &&
            (race->fastest == NULL || is_better(race, entrant, race->fastest))) {
            race->fastest = entrant;
        }
    }
}

static bool wins_or_may(const rp_lead *lead, pb_bar bar) {
    return pb_lead_wins(lead, bar.budget_us) || pb_lead_may_win(lead, bar);
}

/* Whether it does not win, and yet has not been ruled out. For another build, a loss is news too.
 */
static bool is_open(const rp_race *race, const rp_entrant *entrant) {
    if (!is_finalist(entrant) || wins(race, entrant)) {
        return false;
    }
    if (entrant->role == RP_ENTRANT_COMMAND) {
        return entrant->lead.mean == RP_FOUND_UNSURE || entrant->lead.worst == RP_FOUND_UNSURE;
    }
    if (race->spin != RP_SPIN_NONE) {
        return entrant->lead.mean != RP_FOUND_WORSE;
    }
    return wins_or_may(&entrant->lead, bar_of(race, 0)) &&
           (entrant->over_plain.rounds == 0 ||
            wins_or_may(&entrant->over_plain, bar_of(race, entrant->memory_price)));
}

static bool needs_rounds(const rp_race *race, const rp_entrant *entrant, size_t most_rounds) {
    if (wins(race, entrant)) {
        /* It may yet prove to hitch. */
        return entrant->lead.worst == RP_FOUND_UNSURE &&
               entrant->lead.worst_us.value > race->budget_us && entrant->rounds < most_rounds;
    }
    if (!is_open(race, entrant) || has_no_measure(race, entrant)) {
        return false;
    }
    /* Once a malloc has won, only one that seems better still is worth the wait. */
    const bool trails = entrant->role == RP_ENTRANT_ALLOCATOR && race->fastest != NULL &&
                        entrant->lead.worst != RP_FOUND_UNSURE &&
                        entrant->speedup.value < race->fastest->speedup.value *
                                                     (1 + PB_LEAST_GAIN + entrant->memory_price);
    if (trails) {
        return false;
    }
    return pb_rounds_would_help(&entrant->lead, bar_of(race, 0), most_rounds) ||
           pb_rounds_would_help(&entrant->over_plain, bar_of(race, entrant->memory_price),
                                most_rounds);
}

bool pb_final_should_go_on(const rp_race *race, size_t most_rounds) {
    if (race->spin == RP_SPIN_CLOCK) {
        return false;
    }
    for (size_t i = 1; i < race->entrant_count; i++) {
        if (needs_rounds(race, &race->entrants[i], most_rounds)) {
            return true;
        }
    }
    return false;
}

/* In the few rounds that it had, which seldom prove a gain. */
static bool seemed_to_win(const rp_race *race, const rp_entrant *entrant) {
    const double gain = entrant->speedup.value - 1 - entrant->memory_price;
    if (pb_lead_wins(&entrant->lead, race->budget_us)) {
        return gain > PB_LEAST_GAIN;
    }
    return gain > PB_RESOLUTION && pb_lead_may_win(&entrant->lead, bar_of(race, 0));
}

const rp_entrant *pb_runner_up(const rp_race *race) {
    const rp_entrant *runner_up = NULL;
    for (size_t i = 1; i < race->entrant_count && race->fastest == NULL; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        if (entrant->stage == RP_STAGE_DROPPED && seemed_to_win(race, entrant) &&
            (runner_up == NULL || entrant->speedup.value > runner_up->speedup.value)) {
            runner_up = entrant;
        }
    }
    return runner_up;
}

static bool lie_apart(rp_interval a, rp_interval b) {
    return a.high < b.low || a.low > b.high;
}

rp_alone pb_alone_of(rp_interval by_cpu, rp_interval by_wall, bool paced) {
    const bool misses_pace = rp_judge(by_wall, least_difference_alone) == RP_OUTCOME_SLOWER;
    if (paced && !misses_pace) {
        return (rp_alone){.timed = true, .by_cpu = true, .speedup = by_cpu};
    }
    return (rp_alone){.timed = true, .speedup = by_wall};
}

/* One that won by its mean does not win if it is slower alone. */
static bool holds_alone(const rp_entrant *fastest) {
    const rp_outcome alone = rp_judge(fastest->alone.speedup, 0);
    const bool slower = fastest->alone.timed && alone == RP_OUTCOME_SLOWER;
    return !slower || fastest->lead.worst == RP_FOUND_BETTER;
}

/* Processor time leaves out a build's waits, and counts its threads one after another. */
static bool is_contradicted_alone(const rp_entrant *build) {
    const rp_outcome alone = rp_judge(build->alone.speedup, least_difference_alone);
    return (alone == RP_OUTCOME_SLOWER && build->lead.mean != RP_FOUND_WORSE) ||
           (alone == RP_OUTCOME_FASTER && build->lead.mean != RP_FOUND_BETTER);
}

static void weigh_time_alone(rp_entrant *entrant) {
    rp_alone *alone = &entrant->alone;
    alone->disagrees = alone->timed && lie_apart(alone->speedup, entrant->speedup);
    if (entrant->role != RP_ENTRANT_COMMAND || !alone->disagrees) {
        return;
    }
    alone->disagrees = is_contradicted_alone(entrant);
    if (alone->disagrees) {
        entrant->lead.mean = RP_FOUND_UNSURE;
    }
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
    bool compared_any = false;
    bool open = false;
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        if (entrant->role == RP_ENTRANT_ALLOCATOR) {
            tried_mallocs = true;
        } else if (wins(race, entrant)) {
            gains_otherwise = true;
        }
        compared_any |= is_finalist(entrant);
        open |= entrant->open;
    }
    if (open || !compared_any || race->fastest != NULL || race->untried != NULL) {
        return RP_ADVISE_CANNOT_TELL;
    }
    if (!gains_otherwise) {
        return RP_ADVISE_NO_CHANGE;
    }
    return tried_mallocs ? RP_ADVISE_SAME_MALLOC : RP_ADVISE_NOTHING_MORE;
}

void pb_conclude_race(rp_race *race) {
    const rp_entrant *winner =
        race->fastest != NULL && holds_alone(race->fastest) ? race->fastest : NULL;
    for (size_t i = 0; i < race->entrant_count; i++) {
        rp_entrant *entrant = &race->entrants[i];
        weigh_time_alone(entrant);
        entrant->open = is_open(race, entrant);
        entrant->loses_to_plain = is_finalist(entrant) && !beats_its_plain_malloc(race, entrant) &&
                                  pb_lead_wins(&entrant->lead, race->budget_us);
        entrant->stage = stage_reached(entrant, winner);
    }
    race->advice = winner != NULL ? RP_ADVISE_FASTEST : advise_without_winner(race);
}
