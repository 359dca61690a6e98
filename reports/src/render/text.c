#include <reports/text.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct character {
    uint32_t code; /* the byte itself when it is not valid */
    size_t length;
    bool valid;
} character;

typedef struct code_range {
    uint32_t first;
    uint32_t last;
} code_range;

static const code_range unprintable[] = {{0x00, 0x1F},     {0x7F, 0x9F},     {0x200E, 0x200F},
                                         {0x2028, 0x202E}, {0x2066, 0x2069}, {0xFFFE, 0xFFFF}};

/* The main blocks only. wcwidth would know them all, but its answer depends on the locale. */
static const code_range combining[] = {{0x0300, 0x036F}, {0x200B, 0x200D}, {0xFE00, 0xFE0F}};
static const code_range wide[] = {{0x1100, 0x115F},   {0x2E80, 0xA4CF},  {0xAC00, 0xD7A3},
                                  {0xF900, 0xFAFF},   {0xFF00, 0xFF60},  {0xFFE0, 0xFFE6},
                                  {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};

#define IS_IN(ranges, code) is_in(ranges, sizeof(ranges) / sizeof *(ranges), code)

static bool is_in(const code_range *ranges, size_t count, uint32_t code) {
    for (size_t i = 0; i < count; i++) {
        if (code >= ranges[i].first && code <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

static character decode(const char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    character single = {bytes[0], 1, bytes[0] < 0x80};
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) {
        return single;
    }
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return single;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
        return single;
    }
    return (character){code, length, true};
}

static bool is_spelt_out(character c) {
    return !c.valid || IS_IN(unprintable, c.code);
}

static size_t width_of(character c) {
    if (is_spelt_out(c)) {
        return c.length == 1 ? 4 : 6;
    }
    return IS_IN(combining, c.code) ? 0 : IS_IN(wide, c.code) ? 2 : 1;
}

static bool is_alphanumeric(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Escapes only what could be markup, so that bullet_hell and -3% stay readable in the source. */
static bool is_markdown_markup(const char *text, size_t at) {
    char next = text[at + 1];
    bool ends_word = next == ' ' || next == '\0';
    switch (text[at]) {
    case '_':
        return at == 0 || !is_alphanumeric(text[at - 1]) || !is_alphanumeric(next);
    case '-':
    case '+':
    case '=':
        return strspn(text, " ") == at && (ends_word || next == text[at]);
    case ':':
        return next == '/';
    case '.':
    case ')':
        return (at >= 3 && strncmp(text + at - 3, "www", 3) == 0) ||
               (at > 0 && ends_word && strspn(text, " 0123456789") == at);
    default:
        return strchr("\\`*[]|~$#@", text[at]) != NULL;
    }
}

static const char *entity_for(uint32_t code, rp_format format) {
    switch (code) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return format == RP_FORMAT_HTML ? "&quot;" : NULL;
    case '\'':
        return format == RP_FORMAT_HTML ? "&#39;" : NULL;
    default:
        return NULL;
    }
}

void rp_write_text_part(FILE *out, rp_format format, const char *text, size_t length) {
    for (size_t at = 0; at < length && text[at];) {
        character c = decode(text + at);
        const char *entity = format == RP_FORMAT_TERMINAL ? NULL : entity_for(c.code, format);
        if (is_spelt_out(c)) {
            fprintf(out, c.length == 1 ? "\\x%02X" : "\\u%04X", (unsigned)c.code);
        } else if (entity) {
            fputs(entity, out);
        } else {
            if (format == RP_FORMAT_MARKDOWN && is_markdown_markup(text, at)) {
                fputc('\\', out);
            }
            fwrite(text + at, 1, c.length, out);
        }
        at += c.length;
    }
}

void rp_write_text(FILE *out, rp_format format, const char *text) {
    if (text) {
        rp_write_text_part(out, format, text, strlen(text));
    }
}

size_t rp_text_width(const char *text) {
    size_t width = 0;
    while (text && *text) {
        character c = decode(text);
        width += width_of(c);
        text += c.length;
    }
    return width;
}

size_t rp_text_fit(const char *text, size_t columns) {
    size_t at = 0;
    while (text && text[at]) {
        character c = decode(text + at);
        if (width_of(c) > columns) {
            break;
        }
        columns -= width_of(c);
        at += c.length;
    }
    return at;
}

char *rp_text_as_utf8(const char *text) {
    char *copy = malloc((text ? strlen(text) : 0) * 4 + 1);
    if (!copy) {
        return NULL;
    }
    size_t length = 0;
    while (text && *text) {
        character c = decode(text);
        if (c.valid) {
            memcpy(copy + length, text, c.length);
            length += c.length;
        } else {
            length += (size_t)snprintf(copy + length, 5, "\\x%02X", (unsigned)(c.code & 0xFF));
        }
        text += c.length;
    }
    copy[length] = '\0';
    return copy;
}
