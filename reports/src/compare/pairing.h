/* Finds a scenario or an entrant of one run in the other. Each gives NULL when it is not there. */
#ifndef REPORTS_COMPARE_PAIRING_H
#define REPORTS_COMPARE_PAIRING_H

#include <reports/summary.h>

const rp_summary *rp_find_scenario(const rp_summary *summaries, size_t count,
                                   const rp_summary *like);

/* `summary` may be NULL. */
const rp_figures *rp_find_entrant(const rp_summary *summary, const rp_figures *like);

/* Whether two runs replayed the same events, and took the same frames for play. */
bool rp_same_work(const rp_scenario *before, const rp_scenario *after);

/* Whether a strategy kept its objects in the same way in both. */
bool rp_same_layout(const rp_run_entrant *before, const rp_run_entrant *after);

#endif
