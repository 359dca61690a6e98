/* The collector's beats, which time the allocator's calls that a recorder does not.
 *
 * They are a coarse clock that costs a recorder only a load, and so show a slow call. At each beat
 * the collector also looks which threads are inside such a call, as a sampling profiler would, but
 * without interrupting them. The samples are too few to time a frame or a site. Their sum shows by
 * how much the processor's counter misjudges a call in this game, and the recorder takes that off.
 */
#ifndef SCENARIOS_BEATS_H
#define SCENARIOS_BEATS_H

#include <stdatomic.h>
#include <stdint.h>

enum {
    SC_BEAT_NS = 250 * 1000,
    SC_LATE_BEAT_NS = 2 * SC_BEAT_NS,
    SC_SLOW_CALL_NS = 50 * 1000, /* the beats measure what an untimed call takes beyond this */
    SC_CALLS_PER_SAMPLE = 16,
    SC_BEATS_KEPT = 4096,
    SC_WATCHED_THREADS = 64
};

typedef struct sc_beats {
    _Alignas(64) _Atomic uint32_t count;
    _Atomic int32_t core;                               /* the collector's */
    _Alignas(64) _Atomic uint64_t ticks[SC_BEATS_KEPT]; /* when the count took each value */
} sc_beats;

/* Of a thread's calls that are not timed. */
typedef struct sc_watched_thread {
    _Alignas(64) _Atomic uint32_t call; /* 1 + the beat in which it began; 0 between calls */
    _Atomic int32_t core;               /* on which it ran lately */
    _Atomic int64_t guessed_calls, guessed_ticks; /* so far, going by the timed calls */
    int64_t seen_calls, seen_ticks;               /* those two at the last beat */
} sc_watched_thread;

/* One process's. */
typedef struct sc_call_watch {
    _Atomic uint32_t thread_count; /* that have asked for a place */
    _Atomic float excess_ticks;    /* of the guesses over the samples, for each call */
    _Alignas(64) int64_t compared_calls;
    int64_t guessed_ticks, sampled_ticks; /* of those calls */
    sc_watched_thread threads[SC_WATCHED_THREADS];
} sc_call_watch;

#endif
