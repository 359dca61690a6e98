/* Folds each finished frame's table into the model. Only pass.c calls these. */
#ifndef BENCH_ANALYSIS_FOLD_H
#define BENCH_ANALYSIS_FOLD_H

#include "analysis/frame_thread.h"

typedef struct pb_folder {
    pb_model *model;
    pb_frame_threads threads;
    pb_live *held;          /* by each site, between frames */
    uint32_t *rows;         /* + 1: each site's place among the frame's sites */
    pb_frame_site *sites;   /* room for the frame's */
    uint32_t played_frames; /* before the current one */
    uint32_t opened_parts;  /* of the floors */
} pb_folder;

pb_folder pb_folder_create(pb_model *model);
void pb_folder_free(pb_folder *folder);

/* Call it for every frame from the first of the stream, in order. The frame's sites last until the
 * next call. */
pb_frame pb_fold_frame(pb_folder *folder, const pb_frame_table *table, uint32_t number,
                       uint64_t live_bytes);

#endif
