/* What the reports of `allocators` and `race` share. */
#ifndef REPORTS_ALLOCATORS_PARTS_H
#define REPORTS_ALLOCATORS_PARTS_H

#include <reports/allocators.h>
#include <reports/csv.h>

const char *rp_entrant_verdict(const rp_entrant *entrant);

/* For a time or a ratio, which cannot be negative: scaled, and with its low end at 0 or above. */
rp_interval rp_clamped_interval(rp_interval interval, double scale);

void rp_put_control(rp_document *document, const rp_race *race);

/* The entrants' notes, how the game was judged, and the warnings. */
void rp_put_caveats(rp_document *document, const rp_race *race);

void rp_put_run_facts(rp_document *document, const rp_results *run);

/* Those of the caveats that put every figure in doubt. */
void rp_put_noise_warnings(rp_document *document, const rp_race *race);

#endif
