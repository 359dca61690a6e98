/* Opens a tuning.csv or warm_hints.json, and matches its rows to a workload. */
#ifndef BENCH_SIZING_TUNING_FILE_H
#define BENCH_SIZING_TUNING_FILE_H

#include "measure/measure.h"

#include <reports/tuning.h>
#include <reports/tuning_file.h>

#include <stdio.h>

/* The content decides the format. Gives false after reporting the cause; free it either way. */
bool pb_tuning_file_read(const char *path, rp_tuning_file *file);

/* The same, but it may list no pools, as when `tune` found none. */
bool pb_tuning_file_read_advice(const char *path, rp_tuning_file *file);

/* As the last, for a file that the command's output may replace. */
bool pb_tuning_file_read_to_update(const char *path, rp_tuning_file *file);

/* The row for each of the outline's types, or NULL; the caller frees the array. They come from the
 * scenario of the outline's name, or else the one with the most of its types. It warns of names
 * that only one side has. Call sites take the names that they have in the file. Gives NULL after
 * reporting that none matches. */
const rp_tuning_row **pb_tuning_file_rows(const rp_tuning_file *file, sc_outline *outline);

/* The same as sizes. A type without a row keeps its declared prewarm. */
pb_pool_size *pb_tuning_file_sizes(const rp_tuning_file *file, sc_outline *outline);

/* Gives call sites the names that they have in the file. A zeroed file does nothing. */
void pb_tuning_file_name_sites(const rp_tuning_file *file, sc_outline *outline);

#endif
