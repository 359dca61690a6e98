/* A stretch of a workload's play that stands for the whole. */
#ifndef BENCH_WORKLOAD_PLAY_H
#define BENCH_WORKLOAD_PLAY_H

#include "workload/load.h"

/* What replaying a play frame costs, in any unit. */
typedef struct pb_replay_cost {
    uint64_t per_frame, per_event, per_live_object;
} pb_replay_cost;

/* What some of a workload's types do in one frame. */
typedef struct pb_activity {
    uint32_t spawns, despawns;
} pb_activity;

#define PB_NO_GROUP UINT32_MAX

/* For each group, one activity a frame, group after group. `groups` has one for each type. The
 * caller frees the result, which is NULL after a reported failure. */
pb_activity *pb_count_activity(const pb_workload *workload, const uint32_t *groups,
                               size_t group_count);

typedef struct pb_stretch {
    uint32_t first, end;
    uint64_t work, all_work;
} pb_stretch;

/* All of play, or whole frames with about `most_work` around the middle of its events. */
pb_stretch pb_middle_of_play(const sc_outline *trace, const pb_activity *frames,
                             pb_replay_cost cost, uint64_t most_work);

#endif
