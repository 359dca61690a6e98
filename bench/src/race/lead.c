#include "race/lead.h"

#include "game/verdict.h"

#include <reports/judge.h>

#include <math.h>

/* A worst frame matters if the other's is this many times as long, and longer by this share of the
 * budget. The same ratio holds for the frames over budget. */
static const double least_worst_ratio = 1.25;
static const double least_budget_share = 0.1;
/* Counts of rare frames agree in a few rounds by chance. This is the square of the deviations by
 * which their totals must differ, as two Poisson counts do once in a hundred. */
static const double least_count_contrast = 6.6;
/* A few rounds give only a rough spread, so more are run if they might nearly be enough. */
static const double hopeful_margin = 1.5;

static rp_interval interval_of(const rp_moments *moments, double confidence) {
    if (moments->count < 2) {
        return rp_moments_interval(moments);
    }
    const double count = (double)moments->count;
    const double standard_error = sqrt(moments->squares / (count - 1) / count);
    const double margin = rp_student_t(confidence, moments->count - 1) * standard_error;
    return (rp_interval){moments->mean, moments->mean - margin, moments->mean + margin};
}

static rp_interval speedup_of(rp_times own, rp_times other, double confidence) {
    const rp_moments logarithms = rp_log_ratios(other, &own);
    const rp_interval interval = interval_of(&logarithms, confidence);
    return (rp_interval){exp(interval.value), exp(interval.low), exp(interval.high)};
}

#define TIMES(figure) RP_TIMES_OF(pairs, count, figure)

rp_lead pb_lead_of(const pb_pair *pairs, size_t count, double confidence) {
    rp_moments over_budget = {0};
    rp_moments spared = {0};
    for (size_t i = 0; i < count; i++) {
        rp_moments_add(&over_budget, pairs[i].own.over_budget);
        rp_moments_add(&spared, pairs[i].other.over_budget - pairs[i].own.over_budget);
    }
    return (rp_lead){
        .rounds = (uint32_t)count,
        .speedup = speedup_of(TIMES(own.cost), TIMES(other.cost), confidence),
        .loading_speedup =
            speedup_of(TIMES(own.loading_seconds), TIMES(other.loading_seconds), confidence),
        .worst_speedup = speedup_of(TIMES(own.worst_us), TIMES(other.worst_us), confidence),
        .worst_us = rp_typical_time(TIMES(own.worst_us)),
        .over_budget = rp_moments_interval(&over_budget),
        .spared_frames = interval_of(&spared, confidence)};
}

static rp_interval widened(rp_interval ratio, rp_interval control) {
    const double own_margin = log(ratio.high / ratio.value);
    const double pooled_margin = hypot(own_margin, log(control.high / control.value)) / M_SQRT2;
    if (!(pooled_margin > own_margin)) {
        return ratio;
    }
    return (rp_interval){ratio.value, ratio.value / exp(pooled_margin),
                         ratio.value * exp(pooled_margin)};
}

void pb_lead_widen(rp_lead *lead, const rp_lead *control) {
    lead->speedup = widened(lead->speedup, control->speedup);
    lead->loading_speedup = widened(lead->loading_speedup, control->loading_speedup);
    lead->worst_speedup = widened(lead->worst_speedup, control->worst_speedup);
}

static double stray_of(rp_interval control_speedup) {
    return fabs(control_speedup.value - 1);
}

/* A setting that must gain more than others has as much more room for "no difference". */
static double resolution_of(pb_bar bar) {
    return bar.least_gain + PB_RESOLUTION - PB_LEAST_GAIN;
}

static rp_finding judge_mean(const rp_lead *lead, pb_bar bar) {
    const double stray = bar.control != NULL ? stray_of(bar.control->speedup) : 0;
    const rp_outcome outcome = rp_judge(lead->speedup, fmax(stray, bar.least_gain));
    if (outcome == RP_OUTCOME_FASTER) {
        return RP_FOUND_BETTER;
    }
    if (outcome == RP_OUTCOME_SLOWER) {
        return RP_FOUND_WORSE;
    }
    return pb_shows_no_difference(lead->speedup, resolution_of(bar)) ? RP_FOUND_SAME
                                                                     : RP_FOUND_UNSURE;
}

bool pb_is_steadier(double us, double other_us, double budget_us) {
    return other_us > least_worst_ratio * us && other_us - us > least_budget_share * budget_us;
}

static double other_worst_us(const rp_lead *lead) {
    return lead->worst_us.value * lead->worst_speedup.value;
}

/* Whether the two worst frames would differ by enough to matter, at that ratio. */
static bool ratio_matters(const rp_lead *lead, double ratio, double budget_us) {
    const double other_us = other_worst_us(lead);
    return pb_is_steadier(other_us / ratio, other_us, budget_us) ||
           pb_is_steadier(other_us, other_us / ratio, budget_us);
}

static rp_finding judge_worst_frame(const rp_lead *lead, pb_bar bar) {
    const rp_interval ratio = lead->worst_speedup;
    const double stray = bar.control != NULL ? stray_of(bar.control->worst_speedup) : 0;
    const rp_outcome outcome = rp_judge(ratio, stray);
    const bool shown = outcome == RP_OUTCOME_FASTER || outcome == RP_OUTCOME_SLOWER;
    if (!ratio_matters(lead, ratio.value, bar.budget_us)) {
        return RP_FOUND_SAME;
    }
    if (!shown) {
        return RP_FOUND_UNSURE;
    }
    return outcome == RP_OUTCOME_FASTER ? RP_FOUND_BETTER : RP_FOUND_WORSE;
}

static rp_finding judge_over_budget(const rp_lead *lead, pb_bar bar) {
    const rp_interval spared = lead->spared_frames;
    const double own = lead->over_budget.value;
    const double other = own + spared.value;
    const bool matters = fmax(own, other) > least_worst_ratio * fmin(own, other);
    const bool beyond_chance =
        lead->rounds * spared.value * spared.value > least_count_contrast * (own + other);
    if (!matters || !beyond_chance) {
        return RP_FOUND_SAME;
    }
    const double stray = bar.control != NULL ? fabs(bar.control->spared_frames.value) : 0;
    if (spared.low > 0 && spared.value > stray) {
        return RP_FOUND_BETTER;
    }
    return spared.high < 0 && -spared.value > stray ? RP_FOUND_WORSE : RP_FOUND_UNSURE;
}

/* Either figure can show a difference. Where they conflict, a longer or a further hitch counts. */
static rp_finding judge_worst(const rp_lead *lead, pb_bar bar) {
    static const rp_finding weightiest_first[] = {RP_FOUND_WORSE, RP_FOUND_BETTER, RP_FOUND_UNSURE};
    if (isnan(lead->worst_speedup.value)) {
        return RP_FOUND_NOTHING;
    }
    const rp_finding by_length = judge_worst_frame(lead, bar);
    const rp_finding by_count = judge_over_budget(lead, bar);
    for (size_t i = 0; i < SC_COUNT(weightiest_first); i++) {
        if (by_length == weightiest_first[i] || by_count == weightiest_first[i]) {
            return weightiest_first[i];
        }
    }
    return RP_FOUND_SAME;
}

void pb_lead_judge(rp_lead *lead, pb_bar bar) {
    lead->mean = lead->rounds > 0 ? judge_mean(lead, bar) : RP_FOUND_NOTHING;
    lead->worst = lead->rounds > 0 ? judge_worst(lead, bar) : RP_FOUND_NOTHING;
}

static bool adds_missed_frames(const rp_lead *lead, double budget_us) {
    return lead->worst == RP_FOUND_WORSE &&
           (lead->worst_us.value > budget_us || lead->spared_frames.high < 0);
}

bool pb_lead_wins(const rp_lead *lead, double budget_us) {
    if (lead->worst == RP_FOUND_BETTER) {
        const bool misses_fewer = lead->spared_frames.low > 0;
        return misses_fewer || lead->mean != RP_FOUND_WORSE;
    }
    return lead->mean == RP_FOUND_BETTER && !adds_missed_frames(lead, budget_us);
}

bool pb_lead_may_win(const rp_lead *lead, pb_bar bar) {
    if (adds_missed_frames(lead, bar.budget_us)) {
        return false;
    }
    if (lead->worst == RP_FOUND_UNSURE &&
        (lead->worst_speedup.value > 1 || lead->spared_frames.value > 0)) {
        return true;
    }
    return lead->mean == RP_FOUND_UNSURE && !(lead->speedup.high < 1 + resolution_of(bar));
}

/* Half the width of a ratio's interval after `most_rounds`, as a logarithm. */
static double margin_after(rp_interval ratio, size_t rounds, size_t most_rounds) {
    const double steadier_spread =
        rp_student_t(0.95, most_rounds - 1) / rp_student_t(0.95, rounds - 1);
    return log(ratio.high / ratio.value) * steadier_spread *
           sqrt((double)rounds / (double)most_rounds);
}

bool pb_rounds_would_help(const rp_lead *lead, pb_bar bar, size_t most_rounds) {
    if (lead->rounds < 2 || lead->rounds >= most_rounds) {
        return false;
    }
    if (lead->worst == RP_FOUND_UNSURE) {
        return true; /* a rare pause has no spread to plan by */
    }
    const double to_resolve = fmax(fabs(log(lead->speedup.value)), resolution_of(bar));
    return judge_mean(lead, bar) == RP_FOUND_UNSURE &&
           margin_after(lead->speedup, lead->rounds, most_rounds) < hopeful_margin * to_resolve;
}
