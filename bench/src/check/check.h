/* `poolbench check`: judges a workload's counts against a baseline, budgets and tuned sizes. */
#ifndef BENCH_CHECK_CHECK_H
#define BENCH_CHECK_CHECK_H

#include "system/exit.h"
#include "workload/load.h"

#include <reports/text.h>

/* A path that is not given is NULL, and a budget NAN. */
typedef struct pb_check_request {
    const char *path;
    pb_workload_request workload; /* for the baseline too */
    const char *baseline_path;
    const char *tuning_path;
    double tolerance; /* a share */
    double most_per_frame, most_in_a_frame, most_growth_bytes;
    uint32_t exit_status; /* with which the game may end, besides 0 */
    bool leaves_out_drivers;
    bool ignores_unseen_heaps;
    rp_format format;
} pb_check_request;

/* Prints the verdict on `out`, also when it is that nothing can be judged. */
pb_exit pb_check(const pb_check_request *request, FILE *out);

#endif
