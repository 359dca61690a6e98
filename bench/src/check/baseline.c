#include "check/baseline.h"

#include "analysis/busier.h"
#include "analysis/chance.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_EXCESS = 2, /* of an inlined function's rate over the rise of the one that took it in */
    DRIVER_FACTOR = 2,
    NOTABLE_ALLOCATIONS = 100,
    HUGE_BURST = 10, /* times the baseline's whole play */
    LEAST_LARGE_BURST = 1000,
    FRAMES_AROUND_BURST = 100 /* that it is weighed against, so that a long run cannot hide it */
};

static const double about_one = 1.1;
static const double rounding = 0.001;
static const double notable_share = 0.01;  /* of the baseline's play */
static const double trifling_share = 1e-4; /* of a whole run */

typedef struct comparison {
    const pb_groups *groups;
    double rate_before; /* of the whole game */
    double frames;      /* of the new run */
    size_t differing_groups;
    bool *is_claimed; /* each group: it has gone, and has stood for a renamed one */
    /* The groups whose rises add up, with the baseline's as they would be at the new run's speed.
     */
    pb_site_group sum;
    rp_check_rule rule;
} comparison;

static pb_change change_of(const comparison *runs, const pb_site_group *sites) {
    return pb_compare_paces(&sites->now.pace, &sites->before.pace, runs->groups->tolerance);
}

static bool has_risen(const comparison *runs, const pb_site_group *sites) {
    return change_of(runs, sites).kind == RP_BUSIER;
}

static double rise(const comparison *runs, const pb_site_group *sites) {
    return change_of(runs, sites).added / runs->frames;
}

/* A site whose size has changed leaves its function's total about as it was. */
static bool is_offset(const comparison *runs, const pb_site_group *risen,
                      const pb_site_group *function) {
    return rise(runs, function) < rise(runs, risen) / 2 && !has_risen(runs, function);
}

/* The end of loading may be guessed a little earlier in one run than in the other. */
static bool has_left_loading(const comparison *runs, const pb_site_group *risen,
                             const pb_site_group *function) {
    const double left =
        (double)function->before.loading.allocations - (double)function->now.loading.allocations;
    const bool is_earlier =
        runs->groups->now->phases.play_first < runs->groups->before->phases.play_first;
    return (is_earlier || !pb_is_spread(&risen->now.pace)) && left > 0 &&
           left * (1 + runs->groups->tolerance) >= rise(runs, risen) * runs->frames;
}

/* A function that is renamed or inlined takes its size and its rate with it. It may have been made
 * leaner too, but a busy one that has gone does not excuse the rise of one that was there. */
static bool accounts_for(const comparison *runs, const pb_site_group *gone,
                         const pb_site_group *risen) {
    if (pb_total_of(&gone->now.pace) > 0 || pb_total_of(&gone->before.pace) == 0 ||
        !pb_may_be_renamed(risen->key, gone->key)) {
        return false;
    }
    pb_site_group both = *risen;
    pb_join_groups(&both, gone);
    const bool is_new = pb_total_of(&risen->before.pace) == 0;
    return !has_risen(runs, &both) &&
           (is_new || pb_steady_rate(&gone->before.pace) <= MOST_EXCESS * rise(runs, risen));
}

/* Claims the least busy group that has gone and accounts for the rise. Gives whether there is one.
 */
static bool claim_former_self(comparison *runs, const pb_site_group *risen) {
    const pb_site_group *groups = runs->groups->items;
    const pb_site_group *former = NULL;
    for (size_t i = 0; i < runs->groups->count; i++) {
        if (!runs->is_claimed[i] && accounts_for(runs, &groups[i], risen) &&
            (former == NULL ||
             pb_total_of(&groups[i].before.pace) < pb_total_of(&former->before.pace))) {
            former = &groups[i];
        }
    }
    if (former != NULL) {
        runs->is_claimed[former - groups] = true;
    }
    return former != NULL;
}

static double allocations_around_burst(const comparison *runs) {
    return runs->rate_before * fmin(runs->frames, FRAMES_AROUND_BURST);
}

/* A few allocations in a corner of play differ between any two runs of a real game. */
static bool is_worth_naming(const comparison *runs, const pb_site_group *sites, pb_change change) {
    const double added = change.added;
    const double notable = notable_share * runs->rate_before * runs->frames;
    if (change.kind == RP_ONE_BURST) {
        const double least = notable_share * allocations_around_burst(runs);
        return runs->groups->tolerance == 0 || added >= fmax(least, NOTABLE_ALLOCATIONS);
    }
    if (change.kind < RP_BUSIER_LATER) {
        return change.kind != RP_NOT_BUSIER && added >= fmax(notable, NOTABLE_ALLOCATIONS);
    }
    /* A whole run includes its start, which follows what earlier runs left on disk. */
    if (runs->groups->now->parts->play_frames == 0 && runs->groups->tolerance > 0 &&
        added < trifling_share * runs->rate_before) {
        return false;
    }
    return pb_is_spread(&sites->now.pace) || runs->groups->tolerance == 0 ||
           change.measure == RP_A_BURST || added >= fmin(notable, NOTABLE_ALLOCATIONS);
}

static void add_finding(comparison *runs, const pb_site_group *sites, pb_change change) {
    rp_finding finding = pb_finding_for(sites, sites->now.playing_sites);
    finding.value = change.now;
    finding.before = change.before;
    finding.measure = change.measure;
    finding.change = change.kind;
    finding.weight = change.added / runs->frames;
    SC_APPEND(runs->rule.findings, runs->rule.finding_count) = finding;
}

/* Bursts that both runs have were judged by their number and size, which the sum cannot do. */
static bool is_summed(const pb_site_group *sites) {
    return pb_total_of(&sites->before.pace) == 0 || pb_total_of(&sites->now.pace) == 0 ||
           !pb_is_bursty(&sites->before.pace) || !pb_is_bursty(&sites->now.pace);
}

/* A game that is not seeded draws some things once, as a menu does its background, and they then
 * differ by one in every frame, and by several in the driver that draws them. No variation within a
 * run shows that. */
static bool is_drawn_by_lot(const comparison *runs, const pb_site_group *sites, pb_change change) {
    const double added = change.added / runs->frames;
    const pb_pace *before = &sites->before.pace;
    const bool was_in_every_frame = before->rhythm.frames >= 0.9 * pb_frames_of(before->parts);
    const double notable = notable_share * runs->rate_before;
    const bool is_small = sites->site->is_system ? added < DRIVER_FACTOR * notable
                                                 : added <= about_one && added < notable;
    return runs->differing_groups > 1 && runs->groups->tolerance > 0 &&
           change.measure == RP_A_FRAME && was_in_every_frame && is_small;
}

static void judge_group(comparison *runs, const pb_site_group *sites,
                        const pb_site_group *function) {
    pb_change change = change_of(runs, sites);
    if (change.kind >= RP_BUSIER_LATER && is_drawn_by_lot(runs, sites, change)) {
        change.kind = RP_WITHIN_CHANCE;
    }
    if (change.kind != RP_NOT_BUSIER && has_left_loading(runs, sites, function)) {
        return;
    }
    if (is_summed(sites)) {
        pb_pace_add(&runs->sum.now.pace, &sites->now.pace, 1);
        pb_pace_add(&runs->sum.before.pace, &sites->before.pace, change.factor);
    }
    if (is_worth_naming(runs, sites, change) && !is_offset(runs, sites, function) &&
        !claim_former_self(runs, sites)) {
        add_finding(runs, sites, change);
    }
}

static bool stand_together(const pb_site_group *a, const pb_site_group *b) {
    return pb_are_one_managed_type(a, b) || pb_compare_sites(a->key, b->key, PB_SAME_FUNCTION) == 0;
}

static void judge_groups(comparison *runs) {
    const pb_site_group *end = runs->groups->items + runs->groups->count;
    for (const pb_site_group *first = runs->groups->items; first < end;) {
        pb_site_group function = pb_empty_group(runs->groups);
        const pb_site_group *next = first;
        for (; next < end && stand_together(first, next); next++) {
            pb_join_groups(&function, next);
        }
        for (; first < next; first++) {
            if (pb_total_of(&first->now.pace) + pb_total_of(&first->before.pace) > 0) {
                judge_group(runs, first, &function);
            }
        }
    }
}

/* Many sites may each rise by too little to tell, and no burst of any size is left unjudged. */
static rp_rise judge_sum(const comparison *runs) {
    const double tolerance = runs->groups->tolerance;
    double added = 0;
    for (size_t i = 0; i < runs->rule.finding_count; i++) {
        const rp_finding *finding = &runs->rule.findings[i];
        added += finding->change < RP_BUSIER_LATER ? finding->weight : 0;
    }
    if (added > fmax(HUGE_BURST, tolerance) * runs->rate_before &&
        added * runs->frames > LEAST_LARGE_BURST) {
        return RP_BUSIER;
    }
    pb_pace now = runs->sum.now.pace;
    pb_pace before = runs->sum.before.pace;
    now.rhythm = (pb_rhythm){0};
    before.rhythm = (pb_rhythm){0};
    if (pb_mean_rate(&now) - pb_mean_rate(&before) <= tolerance * runs->rate_before) {
        return RP_NOT_BUSIER;
    }
    return pb_compare_by_frame(&now, &before, tolerance);
}

static void name_every_rise(comparison *runs, rp_rise kind) {
    free(runs->rule.findings);
    runs->rule.findings = NULL;
    runs->rule.finding_count = 0;
    for (size_t i = 0; i < runs->groups->count; i++) {
        const pb_site_group *sites = &runs->groups->items[i];
        pb_change change = change_of(runs, sites);
        change.kind = kind;
        if (change.added > rounding) {
            add_finding(runs, sites, change);
        }
    }
}

/* A level may have loaded in them, or they may be a regression. */
static void doubt_large_bursts(comparison *runs) {
    rp_finding *findings = runs->rule.findings;
    double added = 0;
    for (size_t i = 0; i < runs->rule.finding_count; i++) {
        added += findings[i].change == RP_ONE_BURST ? findings[i].weight * runs->frames : 0;
    }
    const double tolerance = runs->groups->tolerance;
    const bool is_large = tolerance == 0 || added > fmax(tolerance * allocations_around_burst(runs),
                                                         LEAST_LARGE_BURST);
    for (size_t i = 0; is_large && i < runs->rule.finding_count; i++) {
        if (findings[i].change == RP_ONE_BURST) {
            findings[i].change = RP_LARGE_BURST;
        }
    }
}

static rp_rise gravest_change(const rp_check_rule *rule) {
    rp_rise gravest = RP_NOT_BUSIER;
    for (size_t i = 0; i < rule->finding_count; i++) {
        gravest = rule->findings[i].change > gravest ? rule->findings[i].change : gravest;
    }
    return gravest;
}

static double rate_of(const pb_model *model) {
    double rate = 0;
    for (size_t i = 0; i < model->site_count; i++) {
        rate += pb_mean_rate(&model->sites[i].pace);
    }
    return rate;
}

static size_t count_differing(const pb_groups *groups) {
    size_t count = 0;
    for (const pb_site_group *at = groups->items; at < groups->items + groups->count; at++) {
        count += fabs(pb_mean_rate(&at->now.pace) - pb_mean_rate(&at->before.pace)) > rounding;
    }
    return count;
}

rp_check_rule pb_check_baseline(const pb_groups *groups, bool has_burst_budget) {
    comparison runs = {.groups = groups,
                       .rate_before = rate_of(groups->before),
                       .frames = pb_frames_of(groups->now->parts),
                       .differing_groups = count_differing(groups),
                       .is_claimed = sc_alloc(groups->count, sizeof(bool)),
                       .sum = pb_empty_group(groups)};
    runs.rule =
        (rp_check_rule){.asked = true, .value = rate_of(groups->now), .limit = runs.rate_before};
    judge_groups(&runs);
    const rp_rise of_sum = judge_sum(&runs);
    if (of_sum >= RP_BUSIER_LATER && of_sum > gravest_change(&runs.rule)) {
        name_every_rise(&runs, of_sum);
    }
    if (!has_burst_budget) {
        doubt_large_bursts(&runs);
    }
    const rp_rise gravest = gravest_change(&runs.rule);
    if (gravest >= RP_BUSIER_LATER) {
        runs.rule.failed = gravest == RP_BUSIER;
        runs.rule.doubt = runs.rule.failed ? RP_SURE : RP_UNSURE_SITES;
        pb_keep_findings_from(&runs.rule, runs.rule.failed ? RP_BUSIER : RP_BUSIER_LATER);
    }
    free(runs.is_claimed);
    return runs.rule;
}
