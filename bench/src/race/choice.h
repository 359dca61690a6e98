/* Which mallocs and settings stay in a race. */
#ifndef BENCH_RACE_CHOICE_H
#define BENCH_RACE_CHOICE_H

#include <stdbool.h>
#include <stddef.h>

/* As a share. A smaller gain is not worth a change. */
#define PB_LEAST_GAIN 0.01

/* The speedup of the allocator of that name, less half the least gain for each setting and each
 * tunable within one, since each must earn its place. */
double pb_merit(const char *name, double speedup);

typedef struct pb_candidate {
    size_t entrant;
    double merit;
    bool kept;
} pb_candidate;

/* Keeps the leader, which has the most merit, and of those close behind it as many as make `most`.
 * The earlier of two equals is ahead. Gives the leader, or NULL if there is no candidate. */
const pb_candidate *pb_keep_best(pb_candidate *candidates, size_t count, size_t most);

#endif
