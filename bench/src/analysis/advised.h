/* Does a row of a tuning file advise a pool? */
#ifndef BENCH_ANALYSIS_ADVISED_H
#define BENCH_ANALYSIS_ADVISED_H

#include <reports/tuning_file.h>

#include <stdbool.h>

/* Every row does unless its verdict is dont_pool. The sizes of an inconclusive type hold, and a
 * file that a user has cut down to sizes has no verdicts. */
bool pb_is_advised(const rp_tuning_row *row);

#endif
