/* What a recorded game's threads and processes used, in the order in which recordings store it. */
#ifndef SCENARIOS_USAGE_H
#define SCENARIOS_USAGE_H

typedef enum sc_thread_usage {
    SC_THREAD_CPU_NS,        /* user and kernel, with the allocator's and the recorder's */
    SC_THREAD_RECORDER_NS,   /* the recorder's work, which is part of the CPU time */
    SC_THREAD_PRESENTING_NS, /* by the clock, inside the call that shows a frame */
    SC_THREAD_MINOR_FAULTS,
    SC_THREAD_MAJOR_FAULTS,
    SC_THREAD_WAITS,       /* times that it gave up its core */
    SC_THREAD_PREEMPTIONS, /* times that its core was taken */
    SC_THREAD_STALLED_NS,  /* asleep in the recorder, until the collector had made room */
    SC_THREAD_USAGE_COUNT
} sc_thread_usage;

/* Of all threads, also those that never allocate. */
typedef enum sc_process_usage {
    SC_PROCESS_CPU_NS,
    SC_PROCESS_MINOR_FAULTS,
    SC_PROCESS_MAJOR_FAULTS,
    SC_PROCESS_USAGE_COUNT
} sc_process_usage;

#endif
