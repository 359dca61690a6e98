/* Adds up what play made in a collected heap, by type and by method, over one run or several. */
#ifndef BENCH_ANALYSIS_GARBAGE_H
#define BENCH_ANALYSIS_GARBAGE_H

#include "analysis/model.h"

/* Start from zero. */
typedef struct pb_garbage_tally {
    rp_garbage sum;
    rp_garbage_row *sites; /* each is named by its type, and has its method as the partner */
    size_t site_count;
} pb_garbage_tally;

/* Ignores a run without such a heap. `tags` may be NULL, or has one for each of the model's sites.
 * `seconds` are those of play. */
void pb_tally_garbage(pb_garbage_tally *tally, const pb_model *model, const size_t *tags,
                      double seconds);

/* Empties the tally. */
rp_garbage pb_finish_garbage(pb_garbage_tally *tally);

void pb_add_pauses(rp_pauses *sum, const rp_pauses *more);

#endif
