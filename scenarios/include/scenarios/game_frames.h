/* Whose frames are the game's? A process may present by several calls, and a launcher may start
 * several processes. Recording, reading a recording and racing all choose by these rules. They are
 * inline so that a preloaded library can use them. */
#ifndef SCENARIOS_GAME_FRAMES_H
#define SCENARIOS_GAME_FRAMES_H

#include <scenarios/frame_source.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    SC_LEAST_LOOP_FRAMES = 2,   /* one frame is a splash, not a loop */
    SC_LEAST_PHASE_FRAMES = 30, /* by which a call takes over from one that has fallen silent */
    SC_MOST_WINDOWS = 16
};

/* The presents that one process has made by one call. */
typedef struct sc_presents {
    uint64_t frames;
    uint64_t frames_alone; /* since the loop's own call last ended one */
    bool was_a_phase;      /* another call took over from it */
    size_t window_count;
    uint64_t windows[SC_MOST_WINDOWS]; /* shown since the last frame ended, with that one */
} sc_presents;

/* Follows one process's presents, one at a time. Start from zero. */
typedef struct sc_loop {
    sc_frame_source source; /* the call that ends its frames, as far as is known yet */
    sc_presents by_source[SC_FRAME_SOURCE_COUNT];
} sc_loop;

static inline uint64_t sc_frames_of_loop(const sc_loop *loop) {
    return loop->by_source[loop->source].frames;
}

/* A turn of the loop shows each window once, so it is over when one is shown again. */
static inline bool sc_present_ends_turn(sc_presents *presents, uint64_t window) {
    bool ends = presents->frames == 0 || presents->window_count == SC_MOST_WINDOWS;
    for (size_t i = 0; i < presents->window_count; i++) {
        ends |= presents->windows[i] == window;
    }
    if (ends) {
        presents->window_count = 0;
        presents->frames++;
    }
    presents->windows[presents->window_count++] = window;
    return ends;
}

/* The game's own marker comes first. Of calls that are made side by side, the most frequent counts,
 * and of those that follow each other, the later: the earlier one showed a splash. */
static inline bool sc_source_takes_over(const sc_loop *loop, sc_frame_source source) {
    const sc_presents *rival = &loop->by_source[source];
    if (source == SC_FRAME_MARKER && rival->frames >= SC_LEAST_LOOP_FRAMES) {
        return true;
    }
    if (loop->source == SC_FRAME_MARKER && sc_frames_of_loop(loop) >= SC_LEAST_LOOP_FRAMES) {
        return false;
    }
    const uint64_t frames = sc_frames_of_loop(loop);
    const bool leads = rival->frames > frames || (rival->frames == frames && source < loop->source);
    return rival->frames_alone >= SC_LEAST_PHASE_FRAMES || (leads && !rival->was_a_phase);
}

/* Takes the next present. `window` is any number that tells its window from the others. Gives
 * whether it ends a frame, should its call be the loop's source in the end. */
static inline bool sc_loop_present(sc_loop *loop, sc_frame_source source, uint64_t window) {
    sc_presents *presents = &loop->by_source[source];
    if (!sc_present_ends_turn(presents, window)) {
        return false;
    }
    presents->frames_alone++;
    if (source != loop->source && sc_source_takes_over(loop, source)) {
        loop->by_source[loop->source].was_a_phase = presents->frames_alone >= SC_LEAST_PHASE_FRAMES;
        loop->source = source;
    }
    for (size_t i = 0; source == loop->source && i < SC_FRAME_SOURCE_COUNT; i++) {
        loop->by_source[i].frames_alone = 0;
    }
    return true;
}

/* What one process did. */
typedef struct sc_recorded_totals {
    uint64_t allocations;
    uint64_t frees;
    uint64_t frames; /* of its sc_loop */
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

/* A shell may start a game, and is none itself. */
static inline bool sc_is_shell(const char *program) {
    static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh", "busybox", "env"};
    for (size_t i = 0; i < sizeof shells / sizeof shells[0]; i++) {
        if (strcmp(program, shells[i]) == 0) {
            return true;
        }
    }
    return false;
}

#endif
