/* The untimed pass, in a process of its own: it follows live, reserved and resident bytes through
 * every frame, and hashes every byte of every object as it is returned. */
#ifndef BENCH_REPLAY_MEMORY_PASS_H
#define BENCH_REPLAY_MEMORY_PASS_H

#include "replay/stage.h"
#include "replay/warming.h"

#include <reports/results.h>

enum {
    PB_MEMORY_SAMPLES = 240
};

typedef struct pb_memory_result {
    rp_memory memory; /* its `samples` stays NULL */
    rp_memory_sample samples[PB_MEMORY_SAMPLES];
    uint64_t checksum;
    uint64_t misses;
} pb_memory_result;

/* Opens the stage's pools, replays all frames and returns every object. `warmer` may be NULL. */
void pb_memory_pass(pb_stage *stage, const pb_pool_size *sizes, pb_warmer *warmer,
                    pb_memory_result *result);

#endif
