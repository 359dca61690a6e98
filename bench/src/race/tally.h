/* From the copies that have run to each entrant's figures. */
#ifndef BENCH_RACE_TALLY_H
#define BENCH_RACE_TALLY_H

#include "race/field.h"

pb_sample pb_sample_of(const pb_copy_result *result, rp_work work);

/* Fills in the leads and times of each running entrant's record, with intervals of that confidence.
 */
void pb_field_sum_up(pb_field *field, double confidence);

#endif
