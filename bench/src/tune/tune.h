/* `poolbench tune`: sorts the workloads into games, then sizes, validates, times and reports. */
#ifndef BENCH_TUNE_TUNE_H
#define BENCH_TUNE_TUNE_H

#include "system/allocator.h"
#include "system/answer.h"
#include "system/exit.h"
#include "system/words.h"
#include "tune/declarations.h"
#include "tune/prepare.h"

typedef struct pb_tune_request {
    pb_words workloads; /* none for every genre */
    pb_words validations;
    pb_workload_request workload;
    pb_tune_settings settings;
    pb_declarations *declarations; /* they learn which types they match */
    pb_allocators allocators;
    uint64_t seeds, validation_seeds, rounds;
    bool separate;
    const char *kept_path; /* an earlier tuning file, or NULL */
    const char *folder;
    pb_answer_taker answer; /* of an rp_tuning */
} pb_tune_request;

/* Its settings, seeds and rounds where no option changes them. */
pb_tune_request pb_tune_defaults(bool quick);

pb_exit pb_tune(const pb_tune_request *request);

#endif
