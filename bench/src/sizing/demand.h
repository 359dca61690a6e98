/* How many objects each type's pool must hold so as not to miss. On one thread that is the peak.
 * A pool that real threads share needs more: they may reach their own peaks at once, one may get
 * a frame's objects before the other returns any, and a thread's cache keeps a batch idle. */
#ifndef BENCH_SIZING_DEMAND_H
#define BENCH_SIZING_DEMAND_H

#include "workload/load.h"

typedef struct pb_demand {
    uint32_t objects;
    uint32_t first_frame_over; /* the type's limit, if `objects` is over it */
} pb_demand;

/* One for each type, for the caller to free; NULL after reporting. `limits` has one for each type,
 * or is NULL. */
pb_demand *pb_find_demands(const pb_workload *workload, const uint32_t *limits);

#endif
