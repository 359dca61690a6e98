/* `poolbench profile`: what allocation costs in a recorded game, and why its frames hitched. */
#ifndef BENCH_PROFILE_PROFILE_H
#define BENCH_PROFILE_PROFILE_H

#include "workload/load.h"

#include <reports/profile.h>

typedef struct pb_profile_request {
    const char *path;
    pb_workload_request workload; /* its --frames narrows the profile, and selects nothing */
    bool has_frame;
    uint64_t frame; /* to show in detail */
    const char *folder;
} pb_profile_request;

/* Both give false after reporting. Free the profile either way. */
bool pb_profile(const pb_profile_request *request);
bool pb_profile_analyse(const pb_workload *recording, const pb_profile_request *request,
                        rp_profile *profile);

#endif
