/* Every file that is built from a run's results: the CSV tables, report.md with its charts, and
 * report.html. The same results always give the same bytes. */
#ifndef REPORTS_FILES_H
#define REPORTS_FILES_H

#include <reports/destination.h>
#include <reports/results.h>

/* Where report.md's charts go, beside it. */
#define RP_CHART_FOLDER "charts"

/* Each scenario must have a baseline, as those from rp_read_json do. */
bool rp_write_files(const rp_results *results, rp_destination to);

/* Calls `visit` with each path that these results leave unused but another run's charts may have
 * taken, so that the caller can remove those. */
void rp_visit_unused_charts(const rp_results *results,
                            void (*visit)(void *context, const char *path), void *context);

/* Each frame's time in every entrant, as CSV. */
void rp_write_frames_csv(FILE *out, const rp_results *results);

#endif
