/* One core hides contention between threads, so the fastest entrant also runs as it will be
 * shipped: one process at a time, on all cores. */
#ifndef BENCH_RACE_ALONE_H
#define BENCH_RACE_ALONE_H

#include "race/field.h"

/* Gives that entrant's speedup over the baseline, or false after reporting. */
bool pb_race_alone(pb_field *field, size_t entrant, size_t rounds, rp_alone *alone);

/* Whether poolbench times it, since hyperfine would count loading or sleep. */
bool pb_alone_is_by_play(const pb_game *game);

#endif
