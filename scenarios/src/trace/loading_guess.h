/* Guesses where a log's or a recording's opening ends and play begins. */
#ifndef SCENARIOS_TRACE_LOADING_GUESS_H
#define SCENARIOS_TRACE_LOADING_GUESS_H

#include "trace/frame_counts.h"

enum {
    SC_LEAST_FRAMES_TO_GUESS = 8
};

typedef struct sc_opening {
    uint32_t frames; /* 0 if play starts at once */
    bool has_screen; /* it ends with a loading screen, and not with a burst */
} sc_opening;

/* The counts are of at least SC_LEAST_FRAMES_TO_GUESS frames. */
sc_opening sc_guess_opening(const sc_frame_counts *counts);

/* For a run without frames, such as a benchmark, of which the start may take most. Gives its
 * slices, or 0. `play_end` is where the shutdown begins. */
uint32_t sc_guess_long_start(const sc_frame_counts *counts, uint32_t play_end);

#endif
