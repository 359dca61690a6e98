/* Opens a tuning.csv or warm_hints.json, and matches its rows to a workload. */
#ifndef BENCH_TUNE_TUNING_FILE_H
#define BENCH_TUNE_TUNING_FILE_H

#include "measure/measure.h"

#include <reports/tuning_file.h>

#include <stdio.h>

/* The content decides the format. Gives false after reporting the cause; free it either way. */
bool pb_tuning_file_read(const char *path, rp_tuning_file *file);

/* The same for an open stream and a file that holds only its path. It prints nothing. */
bool pb_tuning_file_parse(FILE *stream, rp_tuning_file *file, rp_error *error);

/* A size for each of the trace's types, for the caller to free. They come from the scenario of the
 * trace's name, or else the one with the most of its types. It warns of names that only one side
 * has; such a type keeps its declared prewarm. Call sites take the names that they have in the
 * file. Gives NULL after reporting that none matches. */
pb_pool_size *pb_tuning_file_sizes(const rp_tuning_file *file, sc_trace *trace);

#endif
