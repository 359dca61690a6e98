/* What the reports of `allocators` and `race` share. */
#ifndef REPORTS_ALLOCATORS_PARTS_H
#define REPORTS_ALLOCATORS_PARTS_H

#include <reports/allocators.h>
#include <reports/csv.h>

const char *rp_entrant_verdict(const rp_entrant *entrant);

/* Three cells. */
void rp_csv_interval(rp_csv *csv, rp_interval interval, double scale, int decimals);

void rp_put_control(rp_document *document, const rp_race *race);

/* The entrants' notes, how the game was judged, and the warnings. */
void rp_put_caveats(rp_document *document, const rp_race *race);

void rp_put_run_facts(rp_document *document, const rp_results *run);

#endif
