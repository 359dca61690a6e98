/* What the rest of a game does to the heap and to the caches. */
#ifndef BENCH_REPLAY_CONDITIONS_H
#define BENCH_REPLAY_CONDITIONS_H

#include <stddef.h>

/* Leaves the heap as a long session would: some megabytes of survivors of mixed sizes, with holes
 * between them and the free lists out of order. The survivors stay until the process ends. Gives
 * the resident bytes that this added to the heap. */
double pb_age_heap(void);

/* The size of the cache that one core has to itself, or a usual one if the system does not say. */
size_t pb_core_cache_bytes(void);

/* Reads a byte of each cache line. */
void pb_evict_cache(const unsigned char *buffer, size_t bytes);

#endif
