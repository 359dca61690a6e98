/* results.json, whose layout is in docs/reports.md. */
#ifndef REPORTS_JSON_H
#define REPORTS_JSON_H

#include <reports/results.h>
#include <scenarios/base.h>

#include <stdio.h>

enum {
    RP_RESULTS_VERSION = 2
};

/* Keeps times and sizes to the whole nanosecond and byte, and single frames to 0.14%. */
bool rp_write_json(FILE *out, const rp_results *results, sc_error *error);

/* Refuses a truncated, foreign, inconsistent or newer file with the cause, and then leaves
 * `results` zeroed. Memory use is linear in the file's size. Free with rp_results_free. */
bool rp_read_json(FILE *in, rp_results *results, sc_error *error);

#endif
