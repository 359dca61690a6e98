/* Small text helpers for the readers. Nothing here depends on the locale. */
#ifndef SCENARIOS_TEXT_H
#define SCENARIOS_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Borrowed bytes, not terminated. */
typedef struct sc_text {
    const char *start;
    size_t length;
} sc_text;

sc_text sc_text_of(const char *string);

/* Writes the code point as one to four bytes and gives their number. */
size_t sc_utf8_put(uint32_t code, char *out);

/* A terminated copy for the caller to free, or NULL without memory. It is valid UTF-8: any other
 * byte is read as Windows-1252, which is what spreadsheets save on Windows. */
char *sc_text_copy(sc_text text);

uint64_t sc_text_hash(sc_text text, uint64_t seed);

#endif
