/* The figures that one cell's own samples give. */
#ifndef REPORTS_SUMMARY_FIGURES_H
#define REPORTS_SUMMARY_FIGURES_H

#include <reports/judge.h>
#include <reports/summary.h>

/* Leaves the comparisons with other cells NAN. Gives false without memory. */
bool rp_figures_derive(const rp_summary *summary, const rp_cell *cell, rp_figures *figures);

/* A cell's rounds of one member of rp_round. */
#define RP_ROUNDS(scenario, cell, member)                                                          \
    RP_TIMES_OF((cell)->rounds, (scenario)->round_count, member)

double rp_times_sum(rp_times times);

#endif
