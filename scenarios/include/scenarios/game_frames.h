/* Whose frames are the game's? A process may present by several calls, and a launcher may start
 * several processes. Recording, reading a recording and racing all choose by these rules. They are
 * inline so that a preloaded library can use them. */
#ifndef SCENARIOS_GAME_FRAMES_H
#define SCENARIOS_GAME_FRAMES_H

#include <scenarios/frame_source.h>

#include <stdbool.h>
#include <stdint.h>

enum {
    SC_LEAST_LOOP_FRAMES = 2 /* one frame is a splash, not a loop */
};

/* The call that ends one process's frames, from how often it made each: its own marker if it marks
 * a loop, and otherwise the call that it made most often. */
static inline sc_frame_source sc_loop_source(const uint64_t calls[SC_FRAME_SOURCE_COUNT]) {
    if (calls[SC_FRAME_MARKER] >= SC_LEAST_LOOP_FRAMES) {
        return SC_FRAME_MARKER;
    }
    int most_made = 0;
    for (int source = 1; source < SC_FRAME_SOURCE_COUNT; source++) {
        if (calls[source] > calls[most_made]) {
            most_made = source;
        }
    }
    return (sc_frame_source)most_made;
}

/* What one process did. */
typedef struct sc_recorded_totals {
    uint64_t allocations;
    uint64_t frees;
    uint64_t frames; /* the calls of its sc_loop_source */
} sc_recorded_totals;

static inline uint64_t sc_loop_frames(const sc_recorded_totals *process) {
    return process->frames >= SC_LEAST_LOOP_FRAMES ? process->frames : 0;
}

/* The game is the process whose loop turned most often, or else the one that made the most
 * allocations. One that made none is never the game. */
static inline bool sc_is_likelier_game(const sc_recorded_totals *a, const sc_recorded_totals *b) {
    if (a->allocations == 0) {
        return false;
    }
    if (sc_loop_frames(a) != sc_loop_frames(b)) {
        return sc_loop_frames(a) > sc_loop_frames(b);
    }
    return a->allocations > b->allocations;
}

#endif
