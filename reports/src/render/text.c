#include <reports/text.h>

#include <scenarios/base.h>

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

typedef struct character {
    uint32_t code; /* the byte itself when it is not valid */
    size_t length;
    bool valid;
} character;

static character decode(const char *text) {
    int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), &code);
    return length > 0 ? (character){(uint32_t)code, (size_t)length, true}
                      : (character){(uint8_t)*text, 1, false};
}

/* Controls, the marks that break or reorder a line, and the two codes that XML forbids. */
static bool is_spelt_out(character c) {
    return !c.valid || utf8proc_category((int32_t)c.code) == UTF8PROC_CATEGORY_CC ||
           c.code == 0x200E || c.code == 0x200F || (c.code >= 0x2028 && c.code <= 0x202E) ||
           (c.code >= 0x2066 && c.code <= 0x2069) || c.code == 0xFFFE || c.code == 0xFFFF;
}

static size_t width_of(character c) {
    if (is_spelt_out(c)) {
        return c.length == 1 ? 4 : 6;
    }
    return (size_t)utf8proc_charwidth((int32_t)c.code);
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
    sc_string copy = {0};
    FILE *out = sc_string_stream(&copy);
    while (text && *text) {
        character c = decode(text);
        if (c.valid) {
            fwrite(text, 1, c.length, out);
        } else {
            fprintf(out, "\\x%02X", (unsigned)c.code);
        }
        text += c.length;
    }
    return sc_string_finish(&copy);
}
