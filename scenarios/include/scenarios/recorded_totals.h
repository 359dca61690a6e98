/* What one process of a recording did, and which of several is the game. */
#ifndef SCENARIOS_RECORDED_TOTALS_H
#define SCENARIOS_RECORDED_TOTALS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct sc_recorded_totals {
    uint64_t allocations;
    uint64_t frees;
    uint64_t frames; /* calls of the most frequent frame source */
} sc_recorded_totals;

/* The game showed the most frames, or else made the most allocations. One frame is a splash. */
static inline bool sc_is_likelier_game(const sc_recorded_totals *a, const sc_recorded_totals *b) {
    uint64_t a_frames = a->frames >= 2 ? a->frames : 0;
    uint64_t b_frames = b->frames >= 2 ? b->frames : 0;
    return a->allocations > 0 &&
           (a_frames != b_frames ? a_frames > b_frames : a->allocations > b->allocations);
}

#endif
