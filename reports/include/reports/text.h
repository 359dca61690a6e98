/* Writes users' text so that it stays text. In every format, a control character, a mark that
 * reorders text and a byte that is not UTF-8 are spelt out, as \x1B or \u202E. NULL is empty text.
 * Write errors stay in the stream, for ferror. */
#ifndef REPORTS_TEXT_H
#define REPORTS_TEXT_H

#include <stddef.h>
#include <stdio.h>

typedef enum rp_format {
    RP_FORMAT_TERMINAL,
    RP_FORMAT_MARKDOWN, /* safe in a paragraph, a heading or a table's cell */
    RP_FORMAT_HTML      /* and SVG; safe in an element or a quoted attribute */
} rp_format;

void rp_write_text(FILE *out, rp_format format, const char *text);

/* The same for the first `length` bytes. */
void rp_write_text_part(FILE *out, rp_format format, const char *text, size_t length);

/* The columns that the text takes on a terminal. */
size_t rp_text_width(const char *text);

/* The length in bytes of the longest start of the text that fits in `columns`. */
size_t rp_text_fit(const char *text, size_t columns);

/* A copy that is valid UTF-8, with only the stray bytes spelt out. Free it. */
char *rp_text_as_utf8(const char *text);

#endif
