/* `poolbench profile`: what allocation costs in a recorded game, and why its frames hitched. */
#ifndef BENCH_PROFILE_PROFILE_H
#define BENCH_PROFILE_PROFILE_H

#include "system/answer.h"
#include "workload/load.h"

typedef struct pb_profile_request {
    const char *path;
    pb_workload_request workload; /* its --frames narrows the profile, and selects nothing */
    bool has_frame;
    uint64_t frame; /* to show in detail */
    const char *folder;
    pb_answer_taker answer; /* of an rp_profile */
} pb_profile_request;

/* Gives false after reporting. */
bool pb_profile(const pb_profile_request *request);

#endif
