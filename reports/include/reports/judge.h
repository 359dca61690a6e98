/* The one rule for "faster", and the one choice of the fastest, for every command. The method is in
 * docs/measuring.md. It is here since `report` and `compare` judge stored samples afresh. */
#ifndef REPORTS_JUDGE_H
#define REPORTS_JUDGE_H

#include <reports/statistics.h>

/* One entrant's time in each round, in any unit. Entrants took turns within a round, so their
 * rounds pair. A time that is not positive was not measured, and its round is left out. Only
 * rounds are samples: one process's turns share its memory layout, so they are not independent. */
typedef struct rp_times {
    const double *first;
    size_t count;
    size_t stride_bytes; /* from one round's to the next; 0 for a plain array */
} rp_times;

/* The times in one member of an array of records. */
#define RP_TIMES_OF(rounds, count, member) ((rp_times){&(rounds)->member, count, sizeof *(rounds)})

double rp_time_in_round(rp_times times, size_t round);

/* The logarithms of `over`'s times divided by `under`'s. A NULL `under` divides by 1. */
rp_moments rp_log_ratios(rp_times over, const rp_times *under);

/* The geometric mean, so that a speedup is the ratio of two. */
rp_interval rp_typical_time(rp_times times);

/* The other's time over this one's, paired by round: above 1 when `times` is faster. */
rp_interval rp_speedup(rp_times times, rp_times other);

/* How far the control, which is the baseline again in a process of its own, lies from the baseline,
 * as a share. */
double rp_control_stray(rp_times control, rp_times baseline);

/* A speedup shows a difference when its interval leaves out 1 and it lies further from 1 than
 * `noise`: the control's stray, or a larger share below which a gain is not worth having. NAN
 * counts as 0. */
rp_outcome rp_judge(rp_interval speedup, double noise);

/* Whether a time that each frame saves, or that one frame does, is under RP_NEGLIGIBLE_SHARE of the
 * frame. No command recommends a change for so little. */
bool rp_is_negligible_time(double ns, double frame_seconds);

/* The search for the least typical time, and the first of equals: among mallocs, "the best malloc".
 * Start from zero. Whether its lead is real is for rp_judge to say. */
typedef struct rp_fastest {
    const void *entrant; /* the first one, until one has a time */
    double time;
} rp_fastest;

void rp_fastest_offer(rp_fastest *fastest, const void *entrant, double typical_time);

/* Whether this library's name or path, which may be NULL, is gamepool_malloc. It competes as any
 * malloc does, but "the best malloc" is the best of the others: it is what our own work is measured
 * against. */
bool rp_is_own_malloc(const char *provider);

#endif
