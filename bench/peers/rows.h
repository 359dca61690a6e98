/* What `make bench-peers` times, and the targets. */
#ifndef BENCH_PEERS_ROWS_H
#define BENCH_PEERS_ROWS_H

#include "micro/fixture.h"

enum {
    PB_MAX_RIVALS = 6,
    PB_MAX_WORK_ROWS = 10
};

/* An entrant whose name starts with "malloc" enters once for each allocator but gamepool's own.
 * One that is named after an allocator is malloc on that allocator. */
typedef struct pb_row {
    const char *name; /* what selects it */
    const char *ours;
    const char *rivals[PB_MAX_RIVALS]; /* the fastest of them counts */
    double target;                     /* for our time over theirs; 0 for none */
    bool within_interval;              /* met as long as the interval reaches the target */
} pb_row;

/* The rows of one work are timed together. */
typedef struct pb_peer_work {
    const char *title;
    pb_load load;
    uint32_t step_operations; /* 0 to ask the load */
    uint32_t steps;           /* in a turn */
    uint32_t turns;           /* in a round */
    uint32_t rounds;
    const char *others[PB_MAX_RIVALS]; /* shown beside the first row */
    pb_row rows[PB_MAX_WORK_ROWS];
} pb_peer_work;

extern const pb_peer_work pb_peer_works[];
extern const size_t pb_peer_work_count;

#endif
