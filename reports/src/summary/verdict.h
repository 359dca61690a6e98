/* Whether to pool: each pool against malloc in every measure, and the pools that the answer names.
 */
#ifndef REPORTS_SUMMARY_VERDICT_H
#define REPORTS_SUMMARY_VERDICT_H

#include <reports/summary.h>

/* False for the control, the floor, and a pool that moved objects which must not move. */
bool rp_may_win(const rp_scenario *scenario, const rp_run_entrant *entrant);

/* Peak resident bytes, or NAN if they cannot be what the objects cost. */
double rp_peak_memory(const rp_run_entrant *entrant);

/* Needs the summary's best malloc and its noise. Sets the findings and the best pools. */
void rp_reach_verdict(rp_summary *summary);

#endif
