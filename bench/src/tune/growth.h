/* How a recorded game's blocks and its heap grow. This takes the order of calls, which the model
 * does not keep. */
#ifndef BENCH_TUNE_GROWTH_H
#define BENCH_TUNE_GROWTH_H

#include "analysis/model.h"

#include <reports/tuning.h>

typedef struct pb_growth_survey {
    rp_reserve *reserves;  /* by the model's sites; zeroed for one that grows no buffers */
    uint64_t *ended_calls; /* by its requests: those of play that the site's reserve would end */
    /* What play asked of malloc again after freeing so much that malloc may have given it back. */
    uint64_t retaken_bytes;
    uint64_t *retaken_by_request;
} pb_growth_survey;

/* Plays the model's recording. Free the arrays either way. */
bool pb_survey_growth(const pb_model *model, pb_growth_survey *survey, sc_error *error);

#endif
