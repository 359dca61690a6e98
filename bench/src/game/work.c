#include "game/work.h"

#include "game/entrant.h"

#include <math.h>

/* Runs of one game differ by less than this share of their work, and this many allocations more. */
static const double same_work_share = 0.03;
static const double stray_allocations = 1000;
/* In standard deviations: the reach of a sixth run, 19 times in 20, around the mean of five. */
static const double chance_deviations = 3;

void pb_usual_work_add(pb_usual_work *usual, const pb_copy_result *baseline) {
    rp_moments_add(&usual->frames, (double)baseline->frames.count);
    rp_moments_add(&usual->play_frames, (double)baseline->frames.play_count);
    if (baseline->allocations > 0) { /* timed runs count none */
        rp_moments_add(&usual->allocations, baseline->allocations);
    }
}

static double reach_of_chance(const rp_moments *counts) {
    const double variance = counts->count > 1 ? counts->squares / (double)(counts->count - 1) : 0;
    return chance_deviations * sqrt(variance);
}

bool pb_frames_are_steady(const pb_usual_work *usual) {
    return reach_of_chance(&usual->play_frames) <= same_work_share * usual->play_frames.mean;
}

static bool is_usual(double count, const rp_moments *usual, double stray) {
    const double allowed = stray + same_work_share * usual->mean + reach_of_chance(usual);
    return fabs(count - usual->mean) <= allowed;
}

/* A loading screen may show any number of frames. */
static bool has_usual_frames(const pb_usual_work *usual, const pb_frame_times *frames) {
    if (frames->play_count > 0 && is_usual((double)frames->play_count, &usual->play_frames, 0)) {
        return true;
    }
    return is_usual((double)frames->count, &usual->frames, 0);
}

pb_work_difference pb_compare_work(const pb_game *game, const pb_usual_work *usual,
                                   const pb_copy_result *result, bool counted_allocations) {
    /* Where a clock ends the game, a faster entrant is meant to do more. */
    if (game->work == RP_WORK_ALLOCATION) {
        const bool early = result->ending.wall_seconds < (1 - same_work_share) * game->seconds;
        return early ? PB_ENDED_EARLY : PB_SAME_WORK;
    }
    if (game->work == RP_WORK_FRAME && !has_usual_frames(usual, &result->frames)) {
        return PB_OTHER_FRAMES;
    }
    if (counted_allocations &&
        !is_usual(result->allocations, &usual->allocations, stray_allocations)) {
        return PB_OTHER_ALLOCATIONS;
    }
    return PB_SAME_WORK;
}

bool pb_may_hide_less_work(const pb_game *game, const pb_usual_work *usual) {
    return game->work == RP_WORK_RUN &&
           reach_of_chance(&usual->allocations) > same_work_share * usual->allocations.mean;
}

bool pb_less_work_explains(const pb_usual_work *usual, double allocations, rp_interval speedup) {
    const double work_share = (allocations + stray_allocations) / usual->allocations.mean;
    return work_share < 1 - same_work_share && speedup.low * work_share <= 1;
}

void pb_take_work_difference(rp_entrant *entrant, pb_work_difference difference,
                             const pb_usual_work *usual, const pb_copy_result *result) {
    if (difference == PB_SAME_WORK || entrant->other_work) {
        return;
    }
    if (difference == PB_OTHER_ALLOCATIONS && entrant->role == RP_ENTRANT_COMMAND) {
        pb_entrant_note(entrant, "It allocates differently: %s allocations against %s.",
                        rp_count(result->allocations).text, rp_count(usual->allocations.mean).text);
        return;
    }
    entrant->other_work = true;
    if (difference == PB_ENDED_EARLY) {
        pb_entrant_note(entrant,
                        "It did other work than the baseline: it ended by itself after %s.",
                        rp_duration(result->ending.wall_seconds * 1e9).text);
    } else if (difference == PB_OTHER_FRAMES) {
        pb_entrant_note(entrant, "It did other work than the baseline: %s frames against %s.",
                        rp_count((double)result->frames.count).text,
                        rp_count(usual->frames.mean).text);
    } else {
        pb_entrant_note(entrant, "It did other work than the baseline: %s allocations against %s.",
                        rp_count(result->allocations).text, rp_count(usual->allocations.mean).text);
    }
}
