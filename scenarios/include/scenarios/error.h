/* Why a call in this module failed, as a sentence for the user. */
#ifndef SCENARIOS_ERROR_H
#define SCENARIOS_ERROR_H

#include <stdbool.h>

typedef struct sc_error {
    char message[1024];
} sc_error;

/* Sets the message and gives false, so that a failing function can `return sc_fail(...)`. */
bool sc_fail(sc_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
