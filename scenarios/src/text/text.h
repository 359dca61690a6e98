/* Small text helpers for the readers. Nothing here depends on the locale. */
#ifndef SCENARIOS_TEXT_H
#define SCENARIOS_TEXT_H

#include <scenarios/base.h>

#include <iconv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Borrowed bytes, not terminated. */
typedef struct sc_text {
    const char *start;
    size_t length;
} sc_text;

sc_text sc_text_of(const char *string);

/* Without spaces, tabs, no-break spaces and NUL padding at either end. */
sc_text sc_text_trim(sc_text text);

/* Whether the text is `word`, in any ASCII letter case. */
bool sc_text_is(sc_text text, const char *word);

/* The index of the text in a list of such words that ends with NULL, or -1. */
int sc_text_among(sc_text text, const char *const *words);

/* Whether the text starts with `prefix`, in any ASCII letter case. */
bool sc_text_starts(sc_text text, const char *prefix);

/* Removes `prefix`, in any ASCII letter case, if the text starts with it. */
bool sc_text_take(sc_text *text, const char *prefix);

/* Removes and gives the part before the first of `separators`, and removes that separator. */
sc_text sc_text_split(sc_text *text, const char *separators);

static inline bool sc_text_equal(sc_text a, sc_text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

static inline char sc_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter);
}

/* The length of its first hundred bytes or so, in whole characters. */
int sc_quoted_length(sc_text text);

/* The two arguments of a "%.*s" that quotes the start of a user's text. */
#define SC_QUOTE(text) sc_quoted_length(text), (text).start

/* Converts to UTF-8 and removes all of `text` but an unfinished last character. A unit that has no
 * meaning becomes U+FFFD. `out` needs three bytes a unit. Gives the bytes written. */
size_t sc_text_convert(iconv_t converter, sc_text *text, size_t unit_bytes, char *out);

/* A converter to UTF-8 for iconv_close to end, or NULL. */
iconv_t sc_text_converter(const char *encoding);

/* A terminated copy for the caller to free. It is valid UTF-8: any other byte is read as
 * Windows-1252, which is what spreadsheets save on Windows. */
char *sc_text_to_utf8(sc_text text);

uint64_t sc_text_hash(sc_text text, uint64_t seed);

#endif
