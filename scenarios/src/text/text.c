#include "text/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#define REPLACEMENT "\xEF\xBF\xBD"

sc_text sc_text_of(const char *string) {
    return (sc_text){string, strlen(string)};
}

static size_t blank_bytes(const char *at, size_t available, bool backwards) {
    if (available >= 1 && (*at == ' ' || *at == '\t' || *at == '\0')) {
        return 1;
    }
    return available >= 2 && memcmp(at - backwards, "\xC2\xA0", 2) == 0 ? 2 : 0;
}

sc_text sc_text_trim(sc_text text) {
    while (text.length > 0) {
        const size_t blank = blank_bytes(text.start, text.length, false);
        if (blank == 0) {
            break;
        }
        text.start += blank;
        text.length -= blank;
    }
    while (text.length > 0) {
        const size_t blank = blank_bytes(text.start + text.length - 1, text.length, true);
        if (blank == 0) {
            break;
        }
        text.length -= blank;
    }
    return text;
}

bool sc_text_take(sc_text *text, const char *prefix) {
    size_t at = 0;
    for (; prefix[at] != '\0'; at++) {
        if (at == text->length || sc_lower(text->start[at]) != sc_lower(prefix[at])) {
            return false;
        }
    }
    *text = (sc_text){text->start + at, text->length - at};
    return true;
}

bool sc_text_starts(sc_text text, const char *prefix) {
    return sc_text_take(&text, prefix);
}

bool sc_text_is(sc_text text, const char *word) {
    return sc_text_take(&text, word) && text.length == 0;
}

int sc_text_among(sc_text text, const char *const *words) {
    for (int i = 0; words[i] != NULL; i++) {
        if (sc_text_is(text, words[i])) {
            return i;
        }
    }
    return -1;
}

sc_text sc_text_split(sc_text *text, const char *separators) {
    sc_text part = {text->start, 0};
    while (part.length < text->length && (part.start[part.length] == '\0' ||
                                          strchr(separators, part.start[part.length]) == NULL)) {
        part.length++;
    }
    size_t taken = part.length + (part.length < text->length);
    *text = (sc_text){text->start + taken, text->length - taken};
    return part;
}

int sc_quoted_length(sc_text text) {
    size_t length = text.length < 100 ? text.length : 100;
    while (length > 97 && length < text.length && (text.start[length] & 0xC0) == 0x80) {
        length--;
    }
    return (int)length;
}

iconv_t sc_text_converter(const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    return (intptr_t)converter != -1 ? converter : NULL;
}

size_t sc_text_convert(iconv_t converter, sc_text *text, size_t unit_bytes, char *out) {
    char *end = out;
    size_t room = text->length / unit_bytes * 3;
    while (iconv(converter, (char **)&text->start, &text->length, &end, &room) == SIZE_MAX &&
           errno == EILSEQ) {
        end = mempcpy(end, REPLACEMENT, 3);
        room -= 3;
        *text = (sc_text){text->start + unit_bytes, text->length - unit_bytes};
    }
    return (size_t)(end - out);
}

char *sc_text_to_utf8(sc_text text) {
    char *copy = sc_alloc(text.length * 3 + 1, 1);
    char *end = copy;
    iconv_t windows = NULL;
    for (size_t at = 0; at < text.length;) {
        int32_t code;
        ssize_t length =
            utf8proc_iterate((const uint8_t *)text.start + at, (ssize_t)(text.length - at), &code);
        if (length > 0) {
            end += utf8proc_encode_char(code != 0 ? code : 0xFFFD, (uint8_t *)end);
            at += (size_t)length;
            continue;
        }
        if (windows == NULL) {
            windows = sc_text_converter("CP1252");
        }
        if (windows != NULL) {
            end += sc_text_convert(windows, &(sc_text){text.start + at, 1}, 1, end);
        } else {
            end = mempcpy(end, REPLACEMENT, 3);
        }
        at++;
    }
    if (windows != NULL) {
        iconv_close(windows);
    }
    return sc_resize(copy, (size_t)(end - copy) + 1, 1);
}

/* A bijection, so texts of one length that differ within a single word never collide. */
static uint64_t scramble(uint64_t word) {
    word = (word ^ word >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    word = (word ^ word >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return word ^ word >> 32;
}

uint64_t sc_text_hash(sc_text text, uint64_t seed) {
    uint64_t hash = scramble((seed << 32) + text.length + 1);
    uint64_t word = 0;
    if (text.length >= 8) {
        for (size_t at = 0; at + 8 < text.length; at += 8) {
            memcpy(&word, text.start + at, 8);
            hash = scramble(hash ^ word);
        }
        memcpy(&word, text.start + text.length - 8, 8);
    } else if (text.length >= 4) {
        uint32_t head;
        uint32_t tail;
        memcpy(&head, text.start, 4);
        memcpy(&tail, text.start + text.length - 4, 4);
        word = (uint64_t)head << 32 | tail;
    } else if (text.length > 0) {
        const uint8_t *bytes = (const uint8_t *)text.start;
        word = (uint64_t)bytes[0] << 16 | (uint64_t)bytes[text.length / 2] << 8 |
               bytes[text.length - 1];
    }
    return scramble(hash ^ word);
}
