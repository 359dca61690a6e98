/* What kind of heap serves each call site, as far as its objects show. */
#ifndef BENCH_TUNE_OWN_HEAPS_H
#define BENCH_TUNE_OWN_HEAPS_H

#include <reports/tuning.h>

/* Sets `heap` in the types, which have their usage. */
void pb_classify_heaps(rp_tuned_scenario *scenario);

#endif
