/* How much did we see? Finds the blind spots that docs/recording.md lists. */
#ifndef BENCH_ANALYSIS_COVERAGE_H
#define BENCH_ANALYSIS_COVERAGE_H

#include "analysis/model.h"

#include <reports/coverage.h>

/* Its texts last as long as the model's stream. */
rp_coverage pb_coverage_of(const pb_model *model);

#endif
