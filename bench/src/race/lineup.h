/* Which mallocs and settings enter a race. */
#ifndef BENCH_RACE_LINEUP_H
#define BENCH_RACE_LINEUP_H

#include "race/field.h"
#include "race/race.h"

/* Places among the request's allocators. */
typedef struct pb_lineup {
    size_t count;                  /* that enter, the baseline first */
    size_t known_first, known_end; /* our own settings */
} pb_lineup;

/* Adds the known settings, and each setting's plain malloc, to the request's allocators. */
pb_lineup pb_line_up(const pb_race_request *request);

/* Into an empty field. Gives false after reporting. */
bool pb_enter_lineup(pb_field *field, const pb_race_request *request, pb_lineup lineup);

#endif
