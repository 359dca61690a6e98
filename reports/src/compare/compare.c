#include <reports/compare.h>

#include "compare/pairing.h"
#include "compare/time_noise.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>

/* Allocators take memory from the system in runs of pages. */
#define RESIDENT_NOISE_BYTES (128 * 1024.0)
#define RESERVED_NOISE_BYTES 4096.0

static bool is_comparable(const rp_scenario_pair *pair) {
    return pair->before && pair->after &&
           rp_same_work(pair->before->scenario, pair->after->scenario);
}

static void judge_time(const rp_scenario_pair *pair, double threshold, size_t tests,
                       rp_entrant_change *change) {
    if (change->after->entrant->role == RP_ROLE_BASELINE) {
        return;
    }
    rp_time_shift shift = rp_time_shift_of(pair, change->before, change->after, tests);
    change->time.change = expm1(shift.difference);
    if (!is_comparable(pair) || isnan(shift.noise) ||
        change->after->entrant->role == RP_ROLE_FLOOR) {
        return;
    }
    change->time_noise = fabs(expm1(copysign(shift.noise, shift.difference)));
    if (fabs(change->time.change) <= threshold) {
        change->time.judgement = RP_UNCHANGED;
    } else if (fabs(shift.difference) <= shift.noise) {
        change->time.judgement = RP_UNCLEAR;
    } else {
        change->time.judgement = shift.difference > 0 ? RP_REGRESSED : RP_IMPROVED;
    }
}

static rp_shift judge_bytes(double before, double after, double threshold, double noise_bytes) {
    rp_shift shift = {before > 0 ? after / before - 1 : NAN, RP_NOT_JUDGED};
    if (!isnan(after - before) && !isnan(noise_bytes)) {
        bool beyond = fabs(after - before) > fmax(threshold * before, noise_bytes);
        shift.judgement = !beyond ? RP_UNCHANGED : after > before ? RP_REGRESSED : RP_IMPROVED;
    }
    return shift;
}

static void judge_memory(const rp_scenario_pair *pair, double threshold,
                         rp_entrant_change *change) {
    const rp_memory *before = &change->before->entrant->memory;
    const rp_memory *after = &change->after->entrant->memory;
    double resident_noise = fmax(RESIDENT_NOISE_BYTES, 2 * fmax(pair->before->rss_noise_bytes,
                                                                pair->after->rss_noise_bytes));
    /* What threads keep in their caches depends on how they happened to interleave. */
    double reserved_noise =
        pair->after->scenario->threads > 1 ? resident_noise : RESERVED_NOISE_BYTES;
    if (!is_comparable(pair) || change->after->entrant->role == RP_ROLE_FLOOR) {
        resident_noise = reserved_noise = NAN;
    }
    change->reserved = judge_bytes(before->peak_reserved_bytes, after->peak_reserved_bytes,
                                   threshold, reserved_noise);
    change->resident =
        judge_bytes(before->peak_rss_bytes, after->peak_rss_bytes, threshold, resident_noise);
}

bool rp_change_has(const rp_entrant_change *change, rp_judgement judgement) {
    return change->time.judgement == judgement || change->reserved.judgement == judgement ||
           change->resident.judgement == judgement;
}

static rp_entrant_change *add_change(rp_comparison *comparison, const rp_summary *summary,
                                     const rp_figures *before, const rp_figures *after) {
    const rp_shift none = {NAN, RP_NOT_JUDGED};
    rp_entrant_change *change = &comparison->changes[comparison->change_count++];
    *change = (rp_entrant_change){summary->scenario, before, after, none, NAN, none, none};
    return change;
}

static rp_scenario_pair pair_for(const rp_comparison *comparison, size_t after_index) {
    const rp_summary *after = &comparison->after_summaries[after_index];
    return (rp_scenario_pair){.before = rp_find_scenario(comparison->before_summaries,
                                                         comparison->before->scenario_count, after),
                              .after = after};
}

static size_t count_time_tests(const rp_comparison *comparison) {
    size_t tests = 0;
    for (size_t s = 0; s < comparison->after->scenario_count; s++) {
        rp_scenario_pair pair = pair_for(comparison, s);
        for (size_t i = 0; is_comparable(&pair) && i < pair.after->ranked_count; i++) {
            const rp_figures *after = &pair.after->entrants[i];
            tests += after != pair.after->baseline && rp_find_entrant(pair.before, after);
        }
    }
    return tests;
}

static void add_present_entrants(rp_comparison *comparison) {
    size_t tests = count_time_tests(comparison);
    for (size_t s = 0; s < comparison->after->scenario_count; s++) {
        const rp_summary *summary = &comparison->after_summaries[s];
        rp_scenario_pair pair = pair_for(comparison, s);
        if (pair.before) {
            rp_pair_measure_noise(&pair);
        }
        for (size_t i = 0; i < summary->scenario->entrant_count; i++) {
            const rp_figures *after = &summary->entrants[i];
            if (after->entrant->role == RP_ROLE_CONTROL) {
                continue;
            }
            const rp_figures *before = pair.before ? rp_find_entrant(pair.before, after) : NULL;
            rp_entrant_change *change = add_change(comparison, summary, before, after);
            if (before && rp_same_layout(before->entrant, after->entrant)) {
                judge_time(&pair, comparison->threshold, tests, change);
                judge_memory(&pair, comparison->threshold, change);
                comparison->regression_count += rp_change_has(change, RP_REGRESSED);
            }
        }
    }
}

static void add_vanished_entrants(rp_comparison *comparison) {
    for (size_t s = 0; s < comparison->before->scenario_count; s++) {
        const rp_summary *before = &comparison->before_summaries[s];
        const rp_summary *after = rp_find_scenario(comparison->after_summaries,
                                                   comparison->after->scenario_count, before);
        for (size_t i = 0; i < before->scenario->entrant_count; i++) {
            const rp_figures *figures = &before->entrants[i];
            if (figures->entrant->role != RP_ROLE_CONTROL && !rp_find_entrant(after, figures)) {
                add_change(comparison, before, figures, NULL);
            }
        }
    }
}

static size_t count_entrants(const rp_results *results) {
    size_t count = 0;
    for (size_t i = 0; i < results->scenario_count; i++) {
        count += results->scenarios[i].entrant_count;
    }
    return count;
}

rp_comparison rp_compare(const rp_results *before, const rp_results *after, double threshold) {
    const size_t most_changes = count_entrants(before) + count_entrants(after);
    rp_comparison comparison = {
        .before = before,
        .after = after,
        .before_summaries = rp_summarize_all(before),
        .after_summaries = rp_summarize_all(after),
        .threshold = threshold,
        .changes = sc_alloc(most_changes, sizeof(rp_entrant_change)),
    };
    add_present_entrants(&comparison);
    add_vanished_entrants(&comparison);
    return comparison;
}

void rp_comparison_free(rp_comparison *comparison) {
    if (comparison->before) {
        rp_summaries_free(comparison->before_summaries, comparison->before->scenario_count);
        rp_summaries_free(comparison->after_summaries, comparison->after->scenario_count);
    }
    free(comparison->changes);
    *comparison = (rp_comparison){0};
}
