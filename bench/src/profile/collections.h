/* Follows the garbage from one pause of a collector to the next, as the frames go by. */
#ifndef BENCH_PROFILE_COLLECTIONS_H
#define BENCH_PROFILE_COLLECTIONS_H

#include "analysis/model.h"

/* Start from zero. */
typedef struct pb_garbage_since {
    uint32_t *methods; /* for each site: the first site of its method */
    uint64_t *bytes;   /* by those sites, since the last pause */
} pb_garbage_since;

/* For a game with a collected heap. Adds to the profile's collections if the frame has a pause. */
void pb_follow_collections(pb_garbage_since *since, const pb_model *model, const pb_frame *frame,
                           rp_profile *profile, rp_profile_frame *row);

void pb_garbage_since_free(pb_garbage_since *since);

#endif
