/* From a race's figures to its answer. */
#ifndef BENCH_RACE_CONCLUSION_H
#define BENCH_RACE_CONCLUSION_H

#include <reports/allocators.h>

/* Sets what pools save in one run over the entrant that has only the malloc beneath them. */
void pb_weigh_pools(rp_entrant *pools, const rp_entrant *beneath);

/* Sets each entrant's stage, and the advice. The entrants have been judged, and the fastest, if
 * there is one, has been timed alone. */
void pb_conclude_race(rp_race *race);

#endif
