/* Why a call in this module failed, as a sentence for the user. */
#ifndef REPORTS_ERROR_H
#define REPORTS_ERROR_H

#include <stdbool.h>

typedef struct rp_error {
    char message[1024];
} rp_error;

/* Sets the message and gives false, so that a failing function can `return rp_fail(...)`. */
bool rp_fail(rp_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
