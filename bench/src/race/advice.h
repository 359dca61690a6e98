/* A tuning file's advice as pools by size. */
#ifndef BENCH_RACE_ADVICE_H
#define BENCH_RACE_ADVICE_H

#include "game/scoreboard.h"

#include <reports/tuning_file.h>

/* The value for PB_POOLS_VARIABLE: each size with a row that is advised, with the capacity of all
 * that size's rows. Free it. Gives NULL after a notice that there is none. */
char *pb_advised_pools(const rp_tuning_file *file);

#endif
