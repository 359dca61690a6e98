/* Entrants whose time is the worst frame of bullet_hell, replayed from its declared sizes. */
#ifndef BENCH_PEERS_WORST_FRAME_H
#define BENCH_PEERS_WORST_FRAME_H

#include "micro/contest.h"

/* Whether the name is one of them: a strategy's, followed by ", worst frame". */
bool pb_is_worst_frame_entrant(const char *name);

extern const pb_player pb_worst_frame_player;

#endif
