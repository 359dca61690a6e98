/* What must hold between the fields of a results file. */
#ifndef REPORTS_JSON_CONSISTENCY_H
#define REPORTS_JSON_CONSISTENCY_H

#include <reports/results.h>
#include <scenarios/base.h>

bool rp_check_scenario(const rp_scenario *scenario, sc_error *error);
bool rp_check_scenario_names(const rp_results *results, sc_error *error);

#endif
