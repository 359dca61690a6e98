#ifndef BENCH_SYSTEM_WORDS_H
#define BENCH_SYSTEM_WORDS_H

#include <stddef.h>

/* Borrowed strings, such as the values of a repeated option. */
typedef struct pb_words {
    const char *const *items;
    size_t count;
} pb_words;

#endif
