/* For a caller that words a command's answer itself. */
#ifndef BENCH_SYSTEM_ANSWER_H
#define BENCH_SYSTEM_ANSWER_H

#include <stdbool.h>

/* With `take`, a command writes its files and then hands over its record, and prints nothing of it.
 * `take` gives false if it failed. */
typedef struct pb_answer_taker {
    bool (*take)(void *user, const void *record);
    void *user;
} pb_answer_taker;

#endif
