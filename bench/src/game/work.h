/* Did an entrant do the same work as the baseline? A game that gives up early is very fast. */
#ifndef BENCH_GAME_WORK_H
#define BENCH_GAME_WORK_H

#include "game/game.h"

/* What the baseline's runs did. Start from zero. */
typedef struct pb_usual_work {
    rp_moments frames, play_frames, allocations;
} pb_usual_work;

void pb_usual_work_add(pb_usual_work *usual, const pb_copy_result *baseline);

/* Whether its runs have all shown much the same number of frames. */
bool pb_frames_are_steady(const pb_usual_work *usual);

typedef enum pb_work_difference {
    PB_SAME_WORK,
    PB_OTHER_FRAMES,
    PB_OTHER_ALLOCATIONS,
    PB_ENDED_EARLY /* before the clock that ends the baseline */
} pb_work_difference;

/* Counts may differ by 3%, and by as much again as the baseline's own runs make likely. */
pb_work_difference pb_compare_work(const pb_game *game, const pb_usual_work *usual,
                                   const pb_copy_result *result, bool counted_allocations);

/* Whether the baseline's runs vary so much that one run of an entrant could hide a lack of work,
 * which would then pass for speed. */
bool pb_may_hide_less_work(const pb_game *game, const pb_usual_work *usual);

/* Whether an entrant whose runs make `allocations` on average is faster only by doing less. */
bool pb_less_work_explains(const pb_usual_work *usual, double allocations, rp_interval speedup);

/* Notes the difference, and bars the entrant from winning. Another build is free to allocate
 * differently. */
void pb_take_work_difference(rp_entrant *entrant, pb_work_difference difference,
                             const pb_usual_work *usual, const pb_copy_result *result);

#endif
