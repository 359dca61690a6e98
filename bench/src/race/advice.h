/* A tuning file's advice, as the sizes with which to warm gamepool_malloc. */
#ifndef BENCH_RACE_ADVICE_H
#define BENCH_RACE_ADVICE_H

#include <reports/tuning_file.h>

/* An allocator's name with that setting: each size with a row that is advised, with the capacity of
 * all that size's rows. Free it. Gives NULL after a notice that there is none. */
char *pb_advised_pools(const rp_tuning_file *file);

#endif
