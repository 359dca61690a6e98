/* Which function of the new run each of the baseline's sites has become. */
#ifndef BENCH_CHECK_SUCCESSORS_H
#define BENCH_CHECK_SUCCESSORS_H

#include "analysis/model.h"

/* A key for each site of the two runs, equal in function where they are to be judged together. The
 * caller frees the two arrays. Their texts are the models'. */
typedef struct pb_common_keys {
    pb_site_key *now, *before;
    const char
        *merged_site; /* one of the new run's that the baseline counts with another, or NULL */
} pb_common_keys;

pb_common_keys pb_find_successors(const pb_model *now, const pb_model *before, double tolerance);

#endif
