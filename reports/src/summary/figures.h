/* The figures that one entrant's own samples give. */
#ifndef REPORTS_SUMMARY_FIGURES_H
#define REPORTS_SUMMARY_FIGURES_H

#include <reports/judge.h>
#include <reports/summary.h>

/* Leaves the comparisons with other entrants NAN. */
rp_figures rp_figures_derive(const rp_summary *summary, const rp_run_entrant *entrant);

/* An entrant's rounds of one member of rp_round. */
#define RP_ROUNDS(scenario, entrant, member)                                                       \
    RP_TIMES_OF((entrant)->rounds, (scenario)->round_count, member)

double rp_times_sum(rp_times times);

#endif
