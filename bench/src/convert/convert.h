/* Writes a workload as a file. */
#ifndef BENCH_CONVERT_CONVERT_H
#define BENCH_CONVERT_CONVERT_H

#include "system/exit.h"
#include "workload/load.h"

/* The path's ending chooses the format; "-" is an event log on standard output. */
pb_exit pb_convert(const char *workload, const pb_workload_request *request, const char *path);

#endif
