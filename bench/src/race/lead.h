/* How one entrant fared against another in the same rounds, and what that shows. */
#ifndef BENCH_RACE_LEAD_H
#define BENCH_RACE_LEAD_H

#include <reports/allocators.h>

/* A smaller gain than this share of the mean time is not worth a change. */
#define PB_LEAST_GAIN 0.01

/* What a race keeps of one copy. */
typedef struct pb_sample {
    double cost;
    double loading_seconds, worst_us, over_budget; /* NAN without frames */
} pb_sample;

typedef struct pb_pair {
    pb_sample own, other;
} pb_pair;

/* The figures alone, with intervals of that confidence. */
rp_lead pb_lead_of(const pb_pair *pairs, size_t count, double confidence);

/* A few rounds may agree by chance. So where the control's rounds scatter more than the lead's,
 * its intervals take the spread of both. */
void pb_lead_widen(rp_lead *lead, const rp_lead *control);

/* What a lead must clear. */
typedef struct pb_bar {
    double least_gain;      /* of the mean, as a share */
    double budget_us;       /* of a frame */
    const rp_lead *control; /* over the baseline; NULL before the final */
} pb_bar;

/* Sets its findings. */
void pb_lead_judge(rp_lead *lead, pb_bar bar);

/* Whether a worst frame of `us` is enough shorter than one of `other_us` to matter. */
bool pb_is_steadier(double us, double other_us, double budget_us);

/* Whether a judged lead is a reason to change. Frames that miss the budget outweigh the mean, and
 * the mean outweighs frames that keep it. */
bool pb_lead_wins(const rp_lead *lead, double budget_us);

/* Whether a lead that does not win could still be hiding a reason to change. */
bool pb_lead_may_win(const rp_lead *lead, pb_bar bar);

/* Whether it is unsure, and `most_rounds` in all stand a fair chance to settle it. */
bool pb_rounds_would_help(const rp_lead *lead, pb_bar bar, size_t most_rounds);

#endif
