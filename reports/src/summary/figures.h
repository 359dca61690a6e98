/* The figures that one cell's own samples give. */
#ifndef REPORTS_SUMMARY_FIGURES_H
#define REPORTS_SUMMARY_FIGURES_H

#include <reports/summary.h>

/* Leaves the comparisons with other cells NAN. Gives false without memory. */
bool rp_figures_derive(const rp_summary *summary, const rp_cell *cell, rp_figures *figures);

/* The logarithms, round by round, of `over`'s time divided by `under`'s, for the member of
 * rp_round at `offset`. A NULL `under` divides by 1. Rounds without that time are left out. */
rp_moments rp_log_ratios(const rp_scenario *scenario, const rp_cell *over, const rp_cell *under,
                         size_t offset);

/* That member's sum across the rounds. */
double rp_rounds_sum(const rp_scenario *scenario, const rp_cell *cell, size_t offset);

#endif
