/* The verdicts on whole programs, which `allocators` and `race` share. */
#ifndef BENCH_GAME_VERDICT_H
#define BENCH_GAME_VERDICT_H

#include <reports/allocators.h>

/* "No difference" means that the interval allows none as large as this share. */
#define PB_RESOLUTION 0.02

bool pb_shows_no_difference(rp_interval speedup, double resolution);

/* From the entrants' speedups and memory: how calm the control was, each entrant's outcome, the
 * fastest malloc and the leanest entrant. The baseline is first, and one entrant is the control. */
void pb_judge_entrants(rp_race *race);

#endif
