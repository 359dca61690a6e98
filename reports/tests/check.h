/* What the tests of this module share. */
#ifndef REPORTS_TESTS_CHECK_H
#define REPORTS_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Unlike CMocka's own comparison, this fails on NAN. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, 1, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, 0, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, int wanted, const char *file, int line);

/* Collects what is written to the stream. The text lasts until the next capture ends. */
FILE *capture_begin(void);
const char *capture_end(FILE *out);

#endif
