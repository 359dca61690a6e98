/* The short form of a run's report: one scenario's answer and entrants, or an overview of several.
 */
#ifndef REPORTS_TERMINAL_H
#define REPORTS_TERMINAL_H

#include <reports/results.h>

#include <stdio.h>

/* Gives false if memory ran out, a write failed or a scenario has no baseline. */
bool rp_write_terminal(FILE *out, const rp_results *results);

#endif
