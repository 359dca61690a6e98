/* Errors, warnings and notices on standard error. Control characters in them are shown, not sent
 * to the terminal, since they often quote users' files. */
#ifndef BENCH_SYSTEM_MESSAGE_H
#define BENCH_SYSTEM_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>

/* Gives false, so that a failing function can `return pb_error(...)`. */
bool pb_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void pb_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));
void pb_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The first error of this process, without its prefix; or empty. */
const char *pb_first_error(void);

/* Reports "unknown KIND 'NAME'" with the valid names, which end at the first NULL. Gives false. */
bool pb_error_unknown(const char *kind, const char *name, const char *(*valid_name)(size_t index));

#endif
