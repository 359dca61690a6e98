/* The entrants of `make bench-peers`, other than the strategies of `poolbench micro`. */
#ifndef BENCH_PEERS_PEERS_H
#define BENCH_PEERS_PEERS_H

#include "adapters/loops/live_set.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An entrant that is more than get and return: entities, particles, or mixed sizes. */
typedef struct pb_simulation {
    const char *name;
    void *(*create)(uint32_t count); /* NULL on failure */
    void (*destroy)(void *state);
    bool (*churn)(void *state);        /* replaces PB_BURST objects; only for entities */
    bool (*iterate)(void *state);      /* one frame's update */
    uint64_t (*checksum)(void *state); /* the same for all that do the same work */
} pb_simulation;

/* "stack bulk" or "concurrent bulk", valid until the next call; otherwise NULL. */
const pb_strategy *pb_bulk_pool(const char *name);

/* Each list ends in NULL, and lacks what was not installed when it was built. */
extern const pb_strategy *const pb_peer_pools[];
extern const pb_strategy *const pb_wrapped_pools[];
extern const pb_simulation *const pb_mixed_sizes[];
extern const pb_simulation *const pb_gamepool_worlds[];
extern const pb_simulation *const pb_peer_worlds[];
extern const pb_simulation *const pb_particle_systems[];
extern const pb_simulation *const pb_bullet_games[];

#ifdef __cplusplus
}
#endif

#endif
