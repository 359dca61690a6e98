#include "import/log_text.h"

#include <stdio.h>
#include <stdlib.h>

static int hex_value(char digit) {
    const char *digits = "0123456789ABCDEF";
    const char *found = digit != '\0' ? strchr(digits, digit) : NULL;
    return found != NULL ? (int)(found - digits) : -1;
}

static bool is_escape(const char *at, const char *end) {
    return end - at >= 3 && at[0] == '%' && hex_value(at[1]) >= 0 && hex_value(at[2]) >= 0;
}

static char *escape(const char *prefix, const char *text, const char *awkward) {
    sc_text whole = sc_text_of(text);
    sc_text core = sc_text_trim(whole);
    sc_string escaped = {0};
    FILE *out = sc_string_stream(&escaped);
    fputs(prefix, out);
    for (const char *at = text; *at != '\0'; at++) {
        if (at < core.start || at >= core.start + core.length || (uint8_t)*at < ' ' ||
            *at == 0x7F || strchr(awkward, *at) != NULL || is_escape(at, text + whole.length)) {
            fprintf(out, "%%%02X", (unsigned)(uint8_t)*at);
        } else {
            fputc(*at, out);
        }
    }
    return sc_string_finish(&escaped);
}

char *sc_log_label(const char *name) {
    return escape(name[0] != '\0' && strchr("=+-@'", name[0]) != NULL ? "'" : "", name, "");
}

char *sc_log_escape(const char *text) {
    return escape("", text, ",;\"|");
}

char *sc_log_unescape(sc_text value) {
    char *text = sc_alloc(value.length + 1, 1);
    char *out = text;
    const char *end = value.start + value.length;
    for (const char *at = value.start; at < end; at++) {
        if (is_escape(at, end)) {
            *out++ = (char)(hex_value(at[1]) * 16 + hex_value(at[2]));
            at += 2;
        } else {
            *out++ = *at;
        }
    }
    *out = '\0';
    return text;
}
