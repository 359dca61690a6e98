/* Prints what a workload holds. */
#ifndef BENCH_INFO_INFO_H
#define BENCH_INFO_INFO_H

#include "system/exit.h"
#include "workload/load.h"

pb_exit pb_info(const char *workload, pb_workload_request request, bool as_csv);

#endif
