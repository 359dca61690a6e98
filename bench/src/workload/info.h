/* Prints what a workload holds. */
#ifndef BENCH_WORKLOAD_INFO_H
#define BENCH_WORKLOAD_INFO_H

#include "system/exit.h"
#include "workload/load.h"

pb_exit pb_info(const char *workload, pb_workload_request request, bool as_csv);

#endif
