/* `check` never passes what it did not see. These say what stands in a verdict's way.
 *
 * A run did little of the baseline's work if it played under a quarter of its frames in under a
 * quarter of its time; or made under half of its allocations and reached under half of its
 * sites; or, without frames, made under half of its allocations in at most half of its time. */
#ifndef BENCH_CHECK_DOUBTS_H
#define BENCH_CHECK_DOUBTS_H

#include "analysis/model.h"
#include "check/check.h"
#include "check/groups.h"

#include <reports/check.h>

/* Fills in the check's two runs, and puts each judged rule in doubt that they cannot support.
 * `before` is NULL without a baseline. */
void pb_cast_doubts(const pb_check_request *request, const pb_model *now, const pb_model *before,
                    rp_check *check);

/* The label of a busy site that the baseline came to only after as many frames as the new run has,
 * and that run never did; or NULL. */
const char *pb_find_unreached_site(const pb_groups *groups);

/* Whether many of the frames that were guessed to be loading do what play does, as they would if
 * they were play with a leak. Without frames, whether they outlast play. */
bool pb_loading_may_be_play(const pb_model *model);

#endif
