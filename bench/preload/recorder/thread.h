/* What the recorder keeps for each of the game's threads. */
#ifndef BENCH_PRELOAD_RECORDER_THREAD_H
#define BENCH_PRELOAD_RECORDER_THREAD_H

#include "unwind.h"

#include <scenarios/beats.h>
#include <scenarios/usage.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct pb_thread {
    /* Inside the recorder or the real allocator, whose own calls are not the game's. */
    volatile bool busy;
    uint32_t number; /* 0 until its first event */
    /* The caller of a running operator new, until a malloc beneath it records the block. */
    pb_caller new_caller;
    uint64_t free_cost; /* of its last free, until that has been sent */

    uint64_t history; /* of its stacks */

    uint64_t run_start_ticks;
    uint32_t run_length;
    uint32_t run_calls;  /* that are left in the present run */
    uint32_t weight;     /* the calls that each of the run's stands for; 0 if they are not timed */
    uint32_t exact_runs; /* that are left before sampling starts */
    uint32_t beat;       /* the last that it saw */
    uint64_t random;
    sc_watched_thread *watched; /* set before its first call that is not timed */
    uint64_t watched_serial;    /* of the connection that has it */
    float added_ticks;          /* by which a timed call seems too long */
    float real_ticks;           /* the mean of its latest quick calls that were timed */

    uint64_t next_reading_ticks;
    uint32_t calls_since_audit;
    float counter_ticks;     /* the cost of reading the counter */
    float call_ticks;        /* what the recorder adds to an ordinary call that is not timed */
    uint64_t recorder_ticks; /* the recorder's work so far */
    uint64_t stalled_ticks;  /* its waits for the collector so far */
    uint64_t naps;           /* in those waits */
    uint64_t presenting_ns;
    uint64_t core_wait_ns;         /* the kernel's total, as last read */
    uint64_t idle_ns_at_core_wait; /* the clock less its processor time, at that reading */

    uint64_t readings;
    uint64_t read_ns; /* when `usage` was read */
    uint64_t usage[SC_THREAD_USAGE_COUNT];
} pb_thread;

extern _Thread_local pb_thread pb_this_thread;

/* Gives false if the thread is busy already. Otherwise follow with pb_recorder_leave. */
static inline bool pb_recorder_enter(void) {
    if (pb_this_thread.busy) {
        return false;
    }
    pb_this_thread.busy = true;
    return true;
}

static inline void pb_recorder_leave(void) {
    pb_this_thread.busy = false;
}

#endif
