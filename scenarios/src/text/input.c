#include "text/input.h"

#include "text/decompress.h"

#include <scenarios/limits.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum {
    CHUNK_BYTES = 1 << 16
};

static const char utf8_mark[] = "\xEF\xBB\xBF";

struct sc_input {
    const char *path;
    char *buffer;
    size_t capacity, at, size;
    uint64_t line_number;
    bool at_end;
    bool started;
    iconv_t utf16; /* NULL when the bytes are taken as they are */
    size_t wide_size;
    uint8_t wide[CHUNK_BYTES / 2]; /* UTF-16 that waits to be converted */
    sc_decompressor source;
};

sc_input *sc_input_create(FILE *file, const char *path) {
    sc_input *input = sc_alloc(1, sizeof *input);
    input->capacity = CHUNK_BYTES;
    input->buffer = sc_alloc(input->capacity, 1);
    input->path = path;
    input->source.file = file;
    return input;
}

void sc_input_destroy(sc_input *input) {
    if (input != NULL) {
        sc_decompressor_free(&input->source);
        if (input->utf16 != NULL) {
            iconv_close(input->utf16);
        }
        free(input->buffer);
        free(input);
    }
}

const char *sc_input_path(const sc_input *input) {
    return input->path;
}

static bool read_wide(sc_input *input) {
    size_t size = sc_decompressor_read(&input->source, input->wide + input->wide_size,
                                       sizeof input->wide - input->wide_size);
    input->wide_size += size;
    return size > 0;
}

static void drop_wide(sc_input *input, size_t bytes) {
    input->wide_size -= bytes;
    memmove(input->wide, input->wide + bytes, input->wide_size);
}

static bool is_narrow_text(const uint8_t *letters, const uint8_t *zeros) {
    for (size_t i = 0; i < 16; i += 2) {
        if (letters[i] < '\t' || zeros[i] != 0) {
            return false;
        }
    }
    return true;
}

/* iconv must be told the encoding: a byte order mark names it, or eight Latin letters show it. */
static void start(sc_input *input) {
    input->started = true;
    while (input->wide_size < 16) {
        if (!read_wide(input)) {
            break;
        }
    }
    /* Zeros follow a short file. A decompressor that fails may have written more than it gave. */
    uint8_t head[16] = {0};
    memcpy(head, input->wide, input->wide_size < sizeof head ? input->wide_size : sizeof head);
    bool little = memcmp(head, "\xFF\xFE", 2) == 0 || is_narrow_text(head, head + 1);
    if (memcmp(head, utf8_mark, 3) == 0) {
        drop_wide(input, 3);
    } else if (memcmp(head, "\xFF\xFE\0\0", 4) == 0 || memcmp(head, "\0\0\xFE\xFF", 4) == 0) {
        input->source.failure = "the file is empty or UTF-32; save it as UTF-8";
        input->wide_size = 0;
    } else if (little || memcmp(head, "\xFE\xFF", 2) == 0 || is_narrow_text(head + 1, head)) {
        input->utf16 = sc_text_converter(little ? "UTF-16LE" : "UTF-16BE");
        if (input->utf16 == NULL) {
            input->source.failure = "this system's iconv lacks UTF-16; save the file as UTF-8";
        }
    }
}

/* Files that were joined have a mark at each seam. Gives the length without them. */
static size_t drop_marks(char *text, size_t length) {
    char *mark = memmem(text, length, utf8_mark, 3);
    while (mark != NULL) {
        length -= 3;
        const size_t rest = length - (size_t)(mark - text);
        memmove(mark, mark + 3, rest);
        mark = memmem(mark, rest, utf8_mark, 3);
    }
    return length;
}

/* Writes up to a chunk, which holds all of `wide` converted. Gives 0 only at the end. */
static size_t decode(sc_input *input, char *out) {
    if (!input->started) {
        start(input);
    }
    size_t written = input->wide_size;
    if (input->utf16 == NULL) {
        memcpy(out, input->wide, written);
        input->wide_size = 0;
        return written > 0 ? written : sc_decompressor_read(&input->source, out, CHUNK_BYTES);
    }
    do {
        sc_text wide = {(const char *)input->wide, input->wide_size};
        written = sc_text_convert(input->utf16, &wide, 2, out);
        drop_wide(input, input->wide_size - wide.length);
        written = drop_marks(out, written);
    } while (written == 0 && read_wide(input));
    return written;
}

static void fill(sc_input *input, size_t bytes) {
    input->size -= input->at;
    memmove(input->buffer, input->buffer + input->at, input->size);
    input->at = 0;
    while (input->size < bytes && !input->at_end) {
        SC_RESERVE(input->buffer, input->capacity, input->size + CHUNK_BYTES + SC_INPUT_PADDING);
        const size_t written = decode(input, input->buffer + input->size);
        input->size += written;
        input->at_end = written == 0;
    }
    memset(input->buffer + input->size, 0, SC_INPUT_PADDING);
}

sc_text sc_input_peek(sc_input *input, size_t bytes) {
    if (input->size - input->at < bytes && !input->at_end) {
        fill(input, bytes);
    }
    return (sc_text){input->buffer + input->at, input->size - input->at};
}

void sc_input_skip(sc_input *input, size_t bytes) {
    input->at += bytes;
}

size_t sc_input_read(sc_input *input, void *out, size_t bytes) {
    size_t copied = 0;
    while (copied < bytes) {
        sc_text held = sc_input_peek(input, 1);
        size_t size = held.length < bytes - copied ? held.length : bytes - copied;
        if (size == 0) {
            break;
        }
        memcpy((char *)out + copied, held.start, size);
        input->at += size;
        copied += size;
    }
    return copied;
}

bool sc_input_line(sc_input *input, sc_text *line, bool *ended) {
    size_t length = 0;
    sc_text held;
    do {
        held = sc_input_peek(input, length + 2); /* two, to see both halves of a CRLF */
        while (length < held.length && held.start[length] != '\n' && held.start[length] != '\r') {
            length++;
        }
    } while (length + 2 > held.length && !input->at_end && length <= SC_MAX_LINE_BYTES);
    if (length > SC_MAX_LINE_BYTES) {
        input->source.failure = "a line is longer than the limit of 4 MiB";
        input->at_end = true;
        input->at = input->size;
        return false;
    }
    const bool has_crlf = length + 1 < held.length && memcmp(held.start + length, "\r\n", 2) == 0;
    size_t ending = length < held.length ? 1 : 0;
    if (has_crlf) {
        ending = 2;
    }
    *line = (sc_text){held.start, length};
    if (ended != NULL) {
        *ended = ending > 0;
    }
    input->at += length + ending;
    if (held.length == 0) {
        return false;
    }
    input->line_number++;
    return true;
}

uint64_t sc_input_line_number(const sc_input *input) {
    return input->line_number;
}

const char *sc_input_failure(const sc_input *input) {
    return input->source.failure;
}

bool sc_input_truncated(const sc_input *input) {
    return input->source.truncated;
}

bool sc_input_fail(const sc_input *input, uint64_t line, sc_error *error, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return line == 0 ? sc_fail(error, "%s: %s", input->path, cause)
                     : sc_fail(error, "%s:%" PRIu64 ": %s", input->path, line, cause);
}
