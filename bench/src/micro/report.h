/* Writes what `poolbench micro` found. */
#ifndef BENCH_MICRO_REPORT_H
#define BENCH_MICRO_REPORT_H

#include "micro/suite.h"

#include <reports/text.h>

void pb_suite_write_csv(const pb_suite *suite, FILE *out);

/* The headline ratios, and a table for each thread count: at one object size on a terminal, and at
 * all of them in markdown. Gives false if memory ran out or a write failed. */
bool pb_suite_write_summary(const pb_suite *suite, FILE *out, rp_format format);

#endif
