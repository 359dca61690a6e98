/* From a race's figures to its answer. */
#ifndef BENCH_RACE_CONCLUSION_H
#define BENCH_RACE_CONCLUSION_H

#include <reports/allocators.h>

/* A final that may go on is judged after its planned rounds, after twice as many, and after this
 * many times as many. */
enum {
    PB_MOST_ROUNDS_FACTOR = 4
};

/* Each of those three looks is a chance for noise to win. With intervals of this confidence, all
 * three hold together 19 times in 20 (Pocock's boundary). */
#define PB_CONFIDENCE_OF_A_LOOK 0.98

/* Sets what pools save in one run over the entrant that has only the malloc beneath them. */
void pb_weigh_pools(rp_entrant *pools, const rp_entrant *beneath);

/* Judges each entrant's leads, and names the best of the mallocs and settings that win as the
 * race's `fastest`. */
void pb_judge_final(rp_race *race);

/* For a judged final: whether a question that bears on the answer is open, and could be settled. */
bool pb_final_should_go_on(const rp_race *race, size_t most_rounds);

/* For a judged final without a winner, as when the leader hitches or fails: the fastest of the
 * dropped entrants that had seemed to win. Otherwise NULL. */
const rp_entrant *pb_runner_up(const rp_race *race);

/* From an entrant's speedups alone. A paced game's wall time says nothing, unless the entrant falls
 * behind the baseline's pace. */
rp_alone pb_alone_of(rp_interval by_cpu, rp_interval by_wall, bool paced);

/* Sets each entrant's stage, and the advice. The final has been judged, and the fastest, if there
 * is one, has been timed alone. */
void pb_conclude_race(rp_race *race);

#endif
