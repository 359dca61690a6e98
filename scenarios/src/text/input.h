/* A buffered stream over a FILE, which may be a pipe. gzip, zstd, a byte order mark and UTF-16 are
 * recognised by content and undone, so readers see plain bytes. */
#ifndef SCENARIOS_INPUT_H
#define SCENARIOS_INPUT_H

#include "text/text.h"

#include <scenarios/base.h>

#include <stdio.h>

typedef struct sc_input sc_input;

/* Borrows the file and `path`, which names it in messages. */
sc_input *sc_input_create(FILE *file, const char *path);
void sc_input_destroy(sc_input *input);

const char *sc_input_path(const sc_input *input);

/* Everything buffered: at least `bytes`, unless the stream ends first. Consumes nothing. Valid
 * until the next peek, read or line. SC_INPUT_PADDING zero bytes follow it. */
sc_text sc_input_peek(sc_input *input, size_t bytes);

enum {
    SC_INPUT_PADDING = 16
};

/* Consumes bytes that a peek has shown. */
void sc_input_skip(sc_input *input, size_t bytes);

/* Gives the number of bytes copied, which is short only at the end. */
size_t sc_input_read(sc_input *input, void *out, size_t bytes);

/* The next line without its LF, CRLF or CR; valid as a peek is. Gives false at the end, and on a
 * line above SC_MAX_LINE_BYTES, which is a failure. `ended` (may be NULL) tells whether the line
 * had its ending. */
bool sc_input_line(sc_input *input, sc_text *line, bool *ended);

/* How many lines sc_input_line has given. */
uint64_t sc_input_line_number(const sc_input *input);

/* Why the stream ended early (a read error, damaged data, a long line), or NULL. sc_import checks
 * this after the importer, so an importer may treat a failure as the end. */
const char *sc_input_failure(const sc_input *input);

/* Whether the end has been reached in the middle of a compressed stream. Not a failure: everything
 * before the cut has been delivered. */
bool sc_input_truncated(const sc_input *input);

/* sc_fail with "PATH:LINE: " in front, or "PATH: " for line 0. */
bool sc_input_fail(const sc_input *input, uint64_t line, sc_error *error, const char *format, ...)
    SC_PRINTF(4);

#endif
