/* Which mallocs and settings stay in a race. */
#ifndef BENCH_RACE_CHOICE_H
#define BENCH_RACE_CHOICE_H

#include <stdbool.h>
#include <stddef.h>

/* The further gain, as a share, with which a setting must pay for the memory that it adds to its
 * plain malloc's. It is 0 if either figure is NAN. */
double pb_memory_price(double bytes, double plain_bytes);

/* The speedup of the allocator of that name, less its memory's price, and less half the least gain
 * for each setting and each tunable within one, since each must earn its place. */
double pb_merit(const char *name, double speedup, double memory_price);

typedef struct pb_candidate {
    size_t entrant;
    double merit;
    double worst_us; /* its worst frame; NAN without frames */
    bool kept;
} pb_candidate;

/* Keeps the leader, which has the most merit, and of those close behind it as many as make `most`.
 * The earlier of two equals is ahead. Gives the leader, or NULL if there is no candidate. */
const pb_candidate *pb_keep_best(pb_candidate *candidates, size_t count, size_t most);

/* Also keeps the one with the shortest worst frame, if the leader's is enough longer to matter. */
void pb_keep_steadiest(pb_candidate *candidates, size_t count, const pb_candidate *leader,
                       double budget_us);

#endif
