/* The one rule for "faster", and the one choice of the fastest, for every command. The method is in
 * docs/measuring.md. */
#ifndef BENCH_MEASURE_JUDGE_H
#define BENCH_MEASURE_JUDGE_H

#include <reports/statistics.h>

/* One contender's time in each round, in any unit. Contenders took turns within a round, so their
 * rounds pair. A time that is not positive was not measured, and its round is left out. */
typedef struct pb_times {
    const double *first;
    size_t count;
    size_t stride_bytes; /* from one round's to the next; 0 for a plain array */
} pb_times;

/* The times in one member of an array of records. */
#define PB_TIMES_OF(rounds, count, member) ((pb_times){&(rounds)->member, count, sizeof *(rounds)})

double pb_time_in_round(pb_times times, size_t round);

/* The geometric mean, so that a speedup is the ratio of two. */
rp_interval pb_typical_time(pb_times times);

/* The other's time over one's own, paired by round: above 1 when `own` is faster. */
rp_interval pb_speedup(pb_times own, pb_times other);

/* How far the control, which is the baseline again in a process of its own, lies from the baseline,
 * as a share. */
double pb_control_stray(pb_times control, pb_times baseline);

/* A speedup shows a difference when its interval leaves out 1 and it lies further from 1 than
 * `noise`: the control's stray, or a larger share below which a gain is not worth having. NAN
 * counts as 0. */
rp_outcome pb_judge(rp_interval speedup, double noise);

/* The index of the least typical time, and the first of equals: among mallocs, "the best malloc".
 * Whether its lead is real is for pb_judge to say. One without times never wins over one with. */
size_t pb_fastest(const pb_times *contenders, size_t count);

#endif
