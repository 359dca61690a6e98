/* For tuning a game again that has followed a file's advice. A pooled type no longer calls malloc,
 * so a new recording would lose its macros. */
#ifndef BENCH_TUNE_KEEP_H
#define BENCH_TUNE_KEEP_H

#include <reports/tuning.h>
#include <reports/tuning_file.h>

/* Adds each pool that the file advised and that the scenario no longer sees in play. A zeroed file
 * adds none. */
void pb_keep_pools(const rp_tuning_file *file, rp_tuned_scenario *scenario);

#endif
