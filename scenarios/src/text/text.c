#include "text/text.h"

#include <stdlib.h>
#include <string.h>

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
    for (size_t blank; (blank = blank_bytes(text.start, text.length, false)) > 0;) {
        text.start += blank;
        text.length -= blank;
    }
    for (size_t blank = 1; text.length > 0 && blank > 0; text.length -= blank) {
        blank = blank_bytes(text.start + text.length - 1, text.length, true);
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

size_t sc_utf8_put(uint32_t code, char *out) {
    static const uint8_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        out[i] = (char)(0x80 | (code & 0x3F));
    }
    out[0] = (char)(lead[length] | code);
    return length;
}

/* The length of the valid sequence at `bytes`, or 0. */
static size_t utf8_length(const uint8_t *bytes, size_t available) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80) {
        return bytes[0] != 0;
    }
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > available) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code < 0xE000;
    return code < least[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

static uint32_t from_windows_1252(uint8_t byte) {
    static const uint16_t from_0x80[] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    return byte < 0x80 ? 0xFFFD : byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

char *sc_text_copy(sc_text text) {
    char *copy = malloc(text.length * 3 + 1);
    if (copy == NULL) {
        return NULL;
    }
    const uint8_t *bytes = (const uint8_t *)text.start;
    size_t used = 0;
    for (size_t at = 0; at < text.length;) {
        size_t length = utf8_length(bytes + at, text.length - at);
        if (length == 0) {
            used += sc_utf8_put(from_windows_1252(bytes[at++]), copy + used);
        } else {
            memcpy(copy + used, bytes + at, length);
            used += length;
            at += length;
        }
    }
    copy[used] = '\0';
    char *fitted = realloc(copy, used + 1);
    return fitted != NULL ? fitted : copy;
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
