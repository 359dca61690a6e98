/* What `poolbench info` shows of a workload. Everything is borrowed. */
#ifndef REPORTS_INFO_H
#define REPORTS_INFO_H

#include <scenarios/recorded_game.h>

#include <stdio.h>

typedef struct rp_info {
    const sc_outline *outline;
    const sc_type **types;           /* the outline's, with the most spawned first */
    uint32_t frames, loading_frames; /* what follows a game's last frame is none */
    uint64_t events, loading_events, closing_events;
    uint64_t peak_live_bytes;
    const sc_recorded_game *game; /* NULL unless it is a recording */
} rp_info;

/* These give false after a failed write. */
bool rp_write_info(FILE *out, const rp_info *info);
bool rp_write_info_csv(FILE *out, const rp_info *info);

#endif
