/* What every module of poolbench stands on: errors, memory, arrays and strings. Code that is
 * preloaded into a game uses none of it. */
#ifndef SCENARIOS_BASE_H
#define SCENARIOS_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define SC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SC_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define SC_NEVER_NULL __attribute__((returns_nonnull))

/* Why a call failed, as a sentence for the user. */
typedef struct sc_error {
    char message[1024];
} sc_error;

/* Sets the message and gives false, so that a failing function can `return sc_fail(...)`. */
bool sc_fail(sc_error *error, const char *format, ...) SC_PRINTF(2);

/* Says so on standard error and exits with status 1. Everything below ends this way when memory
 * runs out, so check a count that comes from a file against a limit before allocating for it. */
_Noreturn void sc_out_of_memory(void);

/* Gives back what another library has allocated, and takes NULL for a lack of memory. */
void *sc_required(void *block) SC_NEVER_NULL;

/* Release the results of these with free. sc_alloc's is zeroed. */
void *sc_alloc(size_t count, size_t size) SC_NEVER_NULL;
void *sc_resize(void *block, size_t count, size_t size) SC_NEVER_NULL;
char *sc_copy_text(const char *text) SC_NEVER_NULL;
char *sc_format(const char *format, ...) SC_PRINTF(1) SC_NEVER_NULL;
char *sc_vformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0))) SC_NEVER_NULL;

/* Grows an array in amortised constant time: `SC_APPEND(items, count) = item;`. The array starts
 * as NULL and grows by no other means. Its capacity is the next power of two, and so needs no
 * field. The arguments are evaluated more than once, and `item` must not depend on either. */
#define SC_APPEND(items, count)                                                                    \
    (*((items) = sc_make_room(items, count, sizeof *(items)), &(items)[(count)++]))
void *sc_make_room(void *items, size_t count, size_t size) SC_NEVER_NULL;

/* The same growth for a buffer that is emptied and filled again, which must remember its capacity
 * in a size_t. Makes room for `needed` items; new ones are not cleared. */
#define SC_RESERVE(items, capacity, needed)                                                        \
    ((needed) > (capacity)                                                                         \
         ? (void)((items) = sc_grow(items, &(capacity), needed, sizeof *(items)))                  \
         : (void)0)
void *sc_grow(void *items, size_t *capacity, size_t needed, size_t size) SC_NEVER_NULL;

/* Text that is put together piece by piece. Start from zero, do not copy or move it, and end it
 * with sc_string_finish or sc_string_free. */
typedef struct sc_string {
    char *text; /* NULL until the first sc_append; each one may move it */
    size_t length;
    FILE *stream;
} sc_string;

void sc_append(sc_string *string, const char *format, ...) SC_PRINTF(2);

/* The same with `separator` in front, unless the string is empty. */
void sc_append_item(sc_string *string, const char *separator, const char *format, ...) SC_PRINTF(3);

/* The stream behind it, for a writer that takes one. `text` lags until the next sc_append. */
FILE *sc_string_stream(sc_string *string) SC_NEVER_NULL;

/* Gives the text, which may be empty, for the caller to free. The string is zero again. */
char *sc_string_finish(sc_string *string) SC_NEVER_NULL;
void sc_string_free(sc_string *string);

#endif
