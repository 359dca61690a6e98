/* CMocka, with what its older versions need before it, and checks of figures that NAN fails. */
#ifndef BENCH_TESTS_UNIT_H
#define BENCH_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_close(actual, expected)                                                             \
    do {                                                                                           \
        const double actual_ = (actual);                                                           \
        const double expected_ = (expected);                                                       \
        if (!(fabs(actual_ - expected_) <= 1e-9 * fabs(expected_))) {                              \
            fail_msg("%s is %.12g, not %.12g", #actual, actual_, expected_);                       \
        }                                                                                          \
    } while (0)

#endif
