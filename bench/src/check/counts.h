/* A workload's counts by site, which is all that `poolbench check` judges. In a log, each type is a
 * site. */
#ifndef BENCH_CHECK_COUNTS_H
#define BENCH_CHECK_COUNTS_H

#include "workload/load.h"

enum {
    PB_CHECK_PARTS = 8
};

/* The strings last as long as the workload. */
typedef struct pb_site_counts {
    const char *label; /* NULL for one that never allocates or frees */
    /* What a rebuild leaves the same: the function, or without its name the system library. Empty
     * for the rest of a stripped game. */
    const char *owner;
    uint32_t usual_bytes; /* its most frequent size; 0 in a log */
    uint64_t allocations; /* those that are judged: in play, or without frames in the whole run */
    uint64_t parts[PB_CHECK_PARTS];
    uint64_t in_busiest_frame;
    int64_t growth_bytes;
} pb_site_counts;

typedef struct pb_counts {
    pb_site_counts *sites;
    size_t site_count;
    uint32_t part_count;
    double part_frames[PB_CHECK_PARTS]; /* without frames: shares of the run, which add up to 1 */
    uint32_t play_frames;
    uint32_t busiest_frame;
    uint64_t allocations, busiest_allocations;
} pb_counts;

/* Counts frames `first` up to `end`. Gives false after reporting; free the sites either way. */
bool pb_count_sites(const pb_workload *workload, sc_selection frames, pb_counts *counts);

#endif
