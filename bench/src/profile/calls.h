/* Who calls each site: its most frequent callers, and the tree of all calls. */
#ifndef BENCH_PROFILE_CALLS_H
#define BENCH_PROFILE_CALLS_H

#include "analysis/model.h"
#include "profile/places.h"

/* The profile has its sites, and `ranks` is from pb_rank_sites. */
void pb_trace_calls(const pb_model *model, const uint32_t *ranks, pb_place_copier *places,
                    rp_profile *profile);

#endif
