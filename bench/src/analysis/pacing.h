/* Follows each site's pace, and its part in loading, through the pass. Only pass.c calls these. */
#ifndef BENCH_ANALYSIS_PACING_H
#define BENCH_ANALYSIS_PACING_H

#include "analysis/model.h"

typedef struct pb_pacer {
    pb_model *model;
    pb_pace_trail *trails; /* of each site */
    double *steps;         /* of each frame of play; NULL where frames are not timed */
    uint32_t played_frames;
} pb_pacer;

/* Also cuts the model's run into parts. */
pb_pacer pb_pacer_create(pb_model *model);

/* Takes each shown frame, in order. */
void pb_pacer_add_frame(pb_pacer *pacer, const pb_frame *frame);

/* Completes the sites' paces, and frees the pacer. */
void pb_pacer_finish(pb_pacer *pacer);

#endif
