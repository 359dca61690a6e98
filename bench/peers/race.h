/* Times the chosen rows of one work, and adds them to the table. */
#ifndef BENCH_PEERS_RACE_H
#define BENCH_PEERS_RACE_H

#include "rows.h"
#include "system/allocator.h"
#include "system/progress.h"

#include <reports/table.h>

typedef struct pb_peer_settings {
    const pb_allocators *allocators;
    char *const *filters; /* beginnings of rows' names; none takes every row */
    size_t filter_count;
    uint32_t rounds; /* 0 for each work's own */
    bool brief;      /* leaves out the entrants that no row needs */
    pb_progress *progress;
} pb_peer_settings;

bool pb_row_chosen(const pb_peer_settings *settings, const char *name);
bool pb_peer_work_chosen(const pb_peer_settings *settings, const pb_peer_work *work);

/* An empty table with the right columns. */
rp_table pb_peer_table(void);

/* Advances the progress by 1. Gives false after reporting a failure or unequal checksums. */
bool pb_peer_race(const pb_peer_work *work, const pb_peer_settings *settings, rp_table *table);

#endif
