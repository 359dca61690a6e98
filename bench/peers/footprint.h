/* The memory rows: bookkeeping for each slot, and backing allocations after warm-up. */
#ifndef BENCH_PEERS_FOOTPRINT_H
#define BENCH_PEERS_FOOTPRINT_H

#include "race.h"

/* The rows' names; NULL past the last. */
const char *pb_footprint_row(size_t index);

/* Adds the chosen rows to the table. Gives false after reporting. */
bool pb_footprints(const pb_peer_settings *settings, rp_table *table);

#endif
