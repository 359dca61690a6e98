/* The short form of a run's report: its opening table and the verdicts. */
#ifndef REPORTS_TERMINAL_H
#define REPORTS_TERMINAL_H

#include <reports/results.h>

#include <stdio.h>

/* Gives false if a write failed. */
bool rp_write_terminal(FILE *out, const rp_results *results);

#endif
