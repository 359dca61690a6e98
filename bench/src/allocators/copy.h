/* One run of the game, with every process that it starts, followed to its real end or its limit. */
#ifndef BENCH_ALLOCATORS_COPY_H
#define BENCH_ALLOCATORS_COPY_H

#include "allocators/runner.h"
#include "game/scoreboard.h"
#include "allocators/scratch.h"
#include "system/family.h"

typedef struct pb_copy {
    const pb_runner *runner;
    pb_match *match;
    pb_family family;
    pb_scratch errors;
    pb_scoreboard *board;
    int board_file;
    uint64_t busy_ticks; /* of its processes, and when that was seen to rise */
    int64_t busy_ns;
} pb_copy;

/* Times are the processor's, unless named otherwise. */
typedef struct pb_lap {
    char *failure; /* how it ended badly, with its error output; or NULL. Free it */
    pb_ending ending;
    double cpu_seconds;
    double allocations; /* 0 unless the probe counted them */
    uint64_t frames;
    /* These are NAN with fewer than two frames. Play lies between the first and the last. */
    double loading_seconds, play_seconds;
    double frame_seconds, frame_p50_us, frame_p99_us, low_1_percent_fps;
    double cost; /* seconds for each unit of the match's work */
} pb_lap;

/* With `probe_log` the probe proves and counts. `cores` may be NULL. Gives false after reporting;
 * otherwise follow with pb_copy_end. */
bool pb_copy_start(pb_copy *copy, const pb_runner *runner, pb_match *match,
                   const pb_scratch *probe_log, const cpu_set_t *cores);

bool pb_copy_over(pb_copy *copy);

/* Kills what is left. The scoreboard and the error output last until pb_copy_close. */
pb_lap pb_copy_end(pb_copy *copy);
void pb_copy_close(pb_copy *copy);

/* The allocations of one size class, or with SIZE_MAX of all. */
double pb_copy_allocations(const pb_copy *copy, size_t class);

#endif
