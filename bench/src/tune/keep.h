/* For tuning a game again that has followed a file's advice. A pooled type no longer calls malloc,
 * so a new recording would lose its macros. */
#ifndef BENCH_TUNE_KEEP_H
#define BENCH_TUNE_KEEP_H

#include <reports/tuning.h>
#include <reports/tuning_file.h>

/* Gives each of the file's scenarios to one of the tuning's, or warns that it has none. That one
 * gains each advised pool that it no longer sees in play, at the end of its types, and the caps
 * that its input cannot declare. Its types must be in order of name. A zeroed file does nothing. */
void pb_keep_pools(const rp_tuning_file *file, rp_tuning *tuning);

#endif
