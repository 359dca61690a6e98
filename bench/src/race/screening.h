/* Drops mallocs and settings from the field before the final, by the rules of choice.h. */
#ifndef BENCH_RACE_SCREENING_H
#define BENCH_RACE_SCREENING_H

#include "race/field.h"

size_t pb_count_running_mallocs(const pb_field *field);

/* Drops all but the best `most`, the steadiest, and their plain mallocs. Gives the leader, or 0. */
size_t pb_narrow(pb_field *field, size_t most);

#endif
