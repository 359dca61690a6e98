/* `poolbench compare`: prints what changed between two runs' results. */
#ifndef BENCH_RUN_COMPARE_H
#define BENCH_RUN_COMPARE_H

#include "system/exit.h"

#include <reports/text.h>

/* Changes up to `threshold`, a share, are ignored. */
pb_exit pb_compare(const char *old_path, const char *new_path, double threshold, rp_format format);

#endif
