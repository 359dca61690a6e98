/* How a game waits: by sleeping, which makes it paced, or by spinning, which processor time cannot
 * tell from work. An untimed run is looked at every few milliseconds. */
#ifndef BENCH_GAME_WAITING_H
#define BENCH_GAME_WAITING_H

#include "game/descendants.h"

#include <stddef.h>

typedef struct pb_thread_look {
    pid_t id;
    bool awake;       /* running, or waiting for a core or a disk */
    bool ends_frames; /* it ended the latest one */
    uint64_t sleeps;  /* so far */
} pb_thread_look;

/* The game at one moment. */
typedef struct pb_look {
    double wall_seconds, cpu_seconds;
    uint64_t frames;
    pb_thread_look *threads;
    size_t thread_count;
} pb_look;

/* Of every thread of the processes. `frame_thread` is the id by which the game knows that thread.
 * The caller sets the wall time and the frames. */
pb_look pb_look_at(const pb_descendants *processes, pid_t frame_thread);

/* The sums of a run's looks. Start from zero. */
typedef struct pb_looks {
    pb_look latest; /* with the threads as they were when a frame was last seen to end */
    bool was_asleep;
    size_t count, with_several_awake;
    double asleep_seconds, longest_sleep_seconds, cpu_seconds;
    /* Since the game last made progress: */
    double still_seconds, still_asleep_seconds, still_cpu_seconds;
    uint64_t frames, restless_frames;
} pb_looks;

/* Takes the look's threads over. What came before the first frame is forgotten. */
void pb_looks_add(pb_looks *looks, pb_look look);
void pb_looks_free(pb_looks *looks);

typedef struct pb_waiting {
    /* Of the time in which it slept or ran. Waiting for a core is left out, so that a busy machine
     * changes little, and so are the longest sleep and any long wait, as for a network or an idle
     * helper. */
    double sleep_share;
    bool restless_worker; /* a thread that ends no frames went through most without a sleep */
    bool parallel;        /* several threads were often awake at once */
} pb_waiting;

pb_waiting pb_waiting_of(const pb_looks *looks);

/* Whether frames with these processor and wall times fill a fixed time by spinning, on a clock that
 * cannot be watched, such as the cycle counter. The shortest are then all of one length. Steady
 * work can do that too, but it does not use less processor time in a frame that was held up. */
bool pb_frames_keep_time(const double *cpu_us, const double *wall_us, size_t count);

#endif
