/* How a command ended, which is the program's exit status. */
#ifndef BENCH_SYSTEM_EXIT_H
#define BENCH_SYSTEM_EXIT_H

#include <stdbool.h>

typedef enum pb_exit {
    PB_EXIT_OK = 0,
    PB_EXIT_FAILED = 1, /* bad input or a failed measurement */
    PB_EXIT_USAGE = 2,
    PB_EXIT_REGRESSION = 3
} pb_exit;

static inline pb_exit pb_exit_of(bool done) {
    return done ? PB_EXIT_OK : PB_EXIT_FAILED;
}

#endif
