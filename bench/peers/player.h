/* The worker process of `make bench-peers`. */
#ifndef BENCH_PEERS_PLAYER_H
#define BENCH_PEERS_PLAYER_H

#include "micro/contest.h"

/* Whether this build has the entrant. */
bool pb_peer_entrant_exists(const char *name);

/* Its turns give the time of a step. */
extern const pb_player pb_peer_player;

/* Such a name stands for malloc on that allocator. */
bool pb_peer_is_allocator(const char *name);

#endif
