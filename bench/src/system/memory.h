/* The command line's own heap. These never give NULL: without memory they say so and exit with
 * status 1. Release the results with free. */
#ifndef BENCH_SYSTEM_MEMORY_H
#define BENCH_SYSTEM_MEMORY_H

#include <stddef.h>

#define PB_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Borrowed strings, such as the values of a repeated option. */
typedef struct pb_words {
    const char *const *items;
    size_t count;
} pb_words;

/* Zeroed. */
void *pb_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *pb_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *pb_copy_text(const char *text) __attribute__((returns_nonnull));
char *pb_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* The one way to grow an array, in amortised constant time: `PB_APPEND(items, count) = item;`. The
 * array starts as NULL and grows by no other means. Its arguments are evaluated more than once,
 * and `item` must not depend on either. */
#define PB_APPEND(items, count)                                                                    \
    (*((items) = pb_make_room(items, count, sizeof *(items)), &(items)[(count)++]))
void *pb_make_room(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

_Noreturn void pb_out_of_memory(void);

#endif
