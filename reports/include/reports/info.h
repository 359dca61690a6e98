/* What `poolbench info` shows of a workload. The strings are borrowed. */
#ifndef REPORTS_INFO_H
#define REPORTS_INFO_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct rp_info_type {
    const char *name;
    const char *site; /* or NULL */
    uint32_t index;   /* in the workload */
    uint32_t size, prewarm, cap, traits;
    bool engine;
    double cost_ns;
    uint64_t spawns, despawns;
    uint32_t peak_live;
} rp_info_type;

typedef struct rp_info {
    const char *name;
    int64_t first_frame;
    uint32_t frames, loading_frames;
    double frame_seconds;
    uint64_t events, loading_events;
    uint32_t threads;
    bool sliced; /* its frames are slices of a clock */
    bool lower_bound;
    uint64_t peak_live_bytes;
    rp_info_type *types; /* the most spawned first */
    size_t type_count;
    const char *const *trait_words; /* by the number of a trait's bit; ends in NULL */
    char *const *notes;
    size_t note_count;
} rp_info;

/* These give false without memory or after a failed write. */
bool rp_write_info(FILE *out, const rp_info *info);
bool rp_write_info_csv(FILE *out, const rp_info *info);

#endif
