/* The runs that tune together, and their types matched by name. */
#ifndef BENCH_TUNE_STUDY_H
#define BENCH_TUNE_STUDY_H

#include "analysis/phases.h"
#include "workload/load.h"

#define PB_ABSENT UINT32_MAX

typedef struct pb_playthrough {
    char *label; /* the file's path, or the seed */
    pb_workload workload;
    pb_phases phases;
    uint64_t hash;
    uint32_t *play_before; /* for frames 0 to frame_count: how many earlier frames are play */
    bool has_scenes;       /* or waves, and so has marked all its loading itself */
} pb_playthrough;

typedef struct pb_studied_type {
    /* Every run's declarations and counts together: the largest size and peak, all traits, and a
     * cap only if every run has one. The strings are borrowed from a run. */
    sc_type merged;
    uint32_t *in_run; /* for each run: the type's index there, or PB_ABSENT */
    bool sizes_differ;
    bool lower_bound;
    double initial_factor; /* 0 unless the user gave this type its own */
    double max_factor;
} pb_studied_type;

/* Start from a zeroed one. */
typedef struct pb_study {
    pb_playthrough *runs;
    size_t run_count;
    pb_studied_type *types; /* in order of name */
    size_t type_count;
} pb_study;

/* Takes the workload over. Gives the earlier run that holds the same events, in which case the
 * workload is closed, or NULL. */
const pb_playthrough *pb_study_add_run(pb_study *study, const char *label, pb_workload *workload);

/* Fills `types`. Call it once, after the last run. */
void pb_study_match_types(pb_study *study);

void pb_study_destroy(pb_study *study);

#endif
