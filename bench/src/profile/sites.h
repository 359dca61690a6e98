/* A profile's sites and threads, in their order. */
#ifndef BENCH_PROFILE_SITES_H
#define BENCH_PROFILE_SITES_H

#include "analysis/model.h"
#include "profile/places.h"

/* Leaves out the sites that did nothing in the covered frames. Gives the profile's number for each
 * of the model's sites, or RP_NO_INDEX, for the caller to free. */
uint32_t *pb_rank_sites(const pb_model *model, pb_place_copier *places, rp_profile *profile);

void pb_rank_threads(const pb_model *model, rp_profile *profile);

/* Whether the site may only be allocating for its callers, and so hide the true sites. */
bool pb_looks_like_wrapper(const rp_site *site, const rp_play *play);

#endif
