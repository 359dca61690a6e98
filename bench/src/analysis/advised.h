/* Does a row of a tuning file advise a pool? */
#ifndef BENCH_ANALYSIS_ADVISED_H
#define BENCH_ANALYSIS_ADVISED_H

#include <reports/tuning_file.h>

#include <stdbool.h>

/* Every row does unless its verdict is dont_pool. The sizes of an inconclusive type hold, and a
 * file that a user has cut down to sizes has no verdicts. */
bool pb_is_advised(const rp_tuning_row *row);

/* Whether its verdict is empty or one of tune's, in any case and with any punctuation. */
bool pb_has_known_verdict(const rp_tuning_row *row);

#endif
