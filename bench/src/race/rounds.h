/* The rounds that a race's entrants run. */
#ifndef BENCH_RACE_ROUNDS_H
#define BENCH_RACE_ROUNDS_H

#include "race/field.h"

/* Runs those that are running, and brings their records up to date, with intervals of that
 * confidence. Gives false after reporting. */
bool pb_field_run(pb_field *field, size_t rounds, double confidence);

/* The next rounds start afresh. */
void pb_field_forget_rounds(pb_field *field);

#endif
