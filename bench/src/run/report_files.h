/* A folder of results and reports on disk. Every call that fails has reported why. */
#ifndef BENCH_RUN_REPORT_FILES_H
#define BENCH_RUN_REPORT_FILES_H

#include <reports/results.h>

/* Writes results.json and every report, creating the folder. The files are replaced together,
 * and only once all were produced. */
bool pb_write_reports(const char *folder, const rp_results *results);

/* `poolbench report`: rebuilds the reports from stored results, beside them if `folder` is NULL, or
 * only prints their frames. */
bool pb_report(const char *path, const char *folder, bool frames_only);

/* Reads the results.json in a folder, or the file that `path` itself names. */
bool pb_read_results(const char *path, rp_results *results);

#endif
