/* The memory of all of a copy's processes, read from outside, so that no sandbox hides one. */
#ifndef BENCH_GAME_WEIGHING_H
#define BENCH_GAME_WEIGHING_H

#include "game/descendants.h"
#include "game/probe_log.h"

typedef struct pb_peak_memory {
    double rss_bytes;
    double anonymous_bytes;
} pb_peak_memory;

typedef struct pb_weighed_program {
    char *path;
    pb_memory_sample highest; /* each figure, in any one of its processes */
} pb_weighed_program;

/* Start from zero, and set `only_program`. */
typedef struct pb_weighing {
    const char *only_program; /* as for pb_program_counts */
    pb_weighed_program *programs;
    size_t count;
    pb_peak_memory counted_sum, whole_sum; /* of processes that lived at once */
    uint64_t samples;
    /* The process that has used the most processor time. */
    const char *busiest;
    uint64_t busiest_ticks;
} pb_weighing;

/* Takes one sample of each process. */
void pb_weigh(pb_weighing *weighing, const pb_descendants *processes);

/* Takes a sample that was read elsewhere. */
const pb_weighed_program *pb_weighing_take(pb_weighing *weighing, const char *path,
                                           const pb_memory_sample *sample);

/* Of the programs that count, and of all. NAN if none could be read. */
pb_peak_memory pb_counted_peak(const pb_weighing *weighing);
pb_peak_memory pb_whole_peak(const pb_weighing *weighing);

void pb_weighing_free(pb_weighing *weighing);

#endif
