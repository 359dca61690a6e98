/* Which function of the new run each of the baseline's sites has become. */
#ifndef BENCH_CHECK_SUCCESSORS_H
#define BENCH_CHECK_SUCCESSORS_H

#include "analysis/model.h"

/* Gives a key for each site of `before`, to compare with those of `now`. Free only the array: its
 * texts are the two models'. */
pb_site_key *pb_keys_in_new_run(const pb_model *now, const pb_model *before, double tolerance);

#endif
