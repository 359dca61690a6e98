/* The verdicts on whole programs, which `allocators` and `race` share. */
#ifndef BENCH_GAME_VERDICT_H
#define BENCH_GAME_VERDICT_H

#include <reports/allocators.h>

/* From the entrants' speedups and memory: how calm the control was, each entrant's outcome, the
 * fastest malloc and the leanest entrant. The baseline is first, and one entrant is the control. */
void pb_judge_entrants(rp_race *race);

#endif
