/* Reads pool sizes back from tuning.csv or warm_hints.json, for `poolbench run --tuning`. */
#ifndef BENCH_TUNE_TUNING_FILE_H
#define BENCH_TUNE_TUNING_FILE_H

#include "measure/measure.h"

typedef struct pb_tuning_row {
    char *scenario; /* empty if the file names none */
    char *type;
    pb_pool_size size;
    char *site; /* NULL or empty unless the file gives a call site */
    uint32_t object_size;
} pb_tuning_row;

typedef struct pb_tuning_file {
    const char *path;    /* borrowed */
    pb_tuning_row *rows; /* in order of scenario, then of type */
    size_t row_count;
} pb_tuning_file;

/* The content decides the format. Gives false after reporting the cause; free it either way. */
bool pb_tuning_file_read(const char *path, pb_tuning_file *file);
void pb_tuning_file_free(pb_tuning_file *file);

/* A size for each of the trace's types, for the caller to free. They come from the scenario of the
 * trace's name, or else the one with the most of its types. It warns of names that only one side
 * has; such a type keeps its declared prewarm. Call sites take the names that they have in the
 * file. Gives NULL after reporting that none matches. */
pb_pool_size *pb_tuning_file_sizes(const pb_tuning_file *file, sc_trace *trace);

#endif
