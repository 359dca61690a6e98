/* The reading end of the recorders' channels: it moves their slots into a recording, and takes a
 * channel back when its process has ended. */
#ifndef BENCH_RECORD_COLLECTOR_H
#define BENCH_RECORD_COLLECTOR_H

#include "record/escapes.h"

#include <scenarios/recording.h>

#include <sys/types.h>

typedef struct pb_recorded_program {
    char name[SC_CHANNEL_NAME_BYTES];
    sc_recorded_totals totals;
    bool has_collected_heap;
} pb_recorded_program;

typedef struct pb_channel_reader {
    uint64_t serial;              /* 0 while the channel is free */
    sc_recorded_process *process; /* NULL for one that is passed over */
    pid_t pid;
    char name[SC_CHANNEL_NAME_BYTES];
} pb_channel_reader;

typedef struct pb_collector {
    /* The caller sets these before the first poll. */
    sc_recording *recording;
    const char *only_process; /* a shell pattern; NULL for all */
    uint64_t frame_limit;     /* 0 for none */

    int segment; /* the value for SC_CHANNEL_VARIABLE */
    sc_channels *shared;
    pb_channel_reader readers[SC_CHANNEL_COUNT];
    pb_escapes escapes;
    bool reached_frame_limit;
    bool ended_early; /* a process's recording did */
    bool warned_of[SC_GAP_COUNT];
    uint64_t processes_seen;
    uint64_t slots_taken;
    uint64_t event_count;     /* of the processes that have been closed */
    pb_recorded_program game; /* the one of those that loading will choose */
} pb_collector;

/* Gives false after reporting. The shared memory lasts until its last process has ended. */
bool pb_collector_open(pb_collector *collector, uint32_t depth, float ns_per_tick);

/* Takes what has been published. Gives true if there was so much that more is likely waiting. */
bool pb_collector_poll(pb_collector *collector);

/* The likeliest game so far, of the processes that are open too. */
pb_recorded_program pb_collector_game(const pb_collector *collector);

/* Takes the rest, closes every process and tells the recorders to stop. */
void pb_collector_stop(pb_collector *collector);

#endif
