/* Loads the workloads of `poolbench tune`, sorts them into games, and sizes and validates each. */
#ifndef BENCH_CLI_TUNE_INPUTS_H
#define BENCH_CLI_TUNE_INPUTS_H

#include "cli/tune_options.h"

/* What a scenario needs until it has been timed. */
typedef struct pb_tune_subject {
    pb_trials trials;
    const char *simulation; /* the operand that further seeds come from; NULL for logs */
    uint64_t next_seed;
    uint64_t *hashes; /* of its runs */
} pb_tune_subject;

typedef struct pb_tune_job {
    rp_tuning tuning;
    pb_tune_subject *subjects; /* one for each scenario */
} pb_tune_job;

/* Fills a zeroed job. Gives false after reporting the cause; destroy it either way. */
bool pb_tune_job_load(pb_tune_job *job, const pb_args *args, pb_tune_options *options);
void pb_tune_job_destroy(pb_tune_job *job);

#endif
