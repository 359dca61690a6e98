/* A tuning file's advice as pools by size, and what tune's timings predict for those. */
#ifndef BENCH_RACE_ADVICE_H
#define BENCH_RACE_ADVICE_H

#include "game/scoreboard.h"

#include <reports/tuning_file.h>

/* The value for PB_POOLS_VARIABLE: each size with a row that is advised, with the capacity of all
 * that size's rows. Free it. Gives NULL after reporting that there is none. */
char *pb_advised_pools(const rp_tuning_file *file);

/* The seconds that those pools would save over the allocator of that name, in a run that makes
 * `by_class` allocations. A size's untimed sites gain as its timed ones do. NAN if the file lacks
 * the timings. */
double pb_predict_saving(const rp_tuning_file *file, const char *allocator,
                         const double by_class[PB_SIZE_CLASSES]);

#endif
