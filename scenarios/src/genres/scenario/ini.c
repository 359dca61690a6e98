#include "genres/scenario/ini.h"

static sc_text unquote(sc_text text) {
    text = sc_text_trim(text);
    if (text.length >= 2 && (text.start[0] == '"' || text.start[0] == '\'') &&
        text.start[text.length - 1] == text.start[0]) {
        return sc_text_trim((sc_text){text.start + 1, text.length - 2});
    }
    return text;
}

static bool is_comment(sc_text text) {
    return text.length == 0 || text.start[0] == '#' || text.start[0] == ';' ||
           sc_text_starts(text, "//") || sc_text_starts(text, "```");
}

/* A comment starts after a blank, so that "1;5" is an error rather than 1. */
static sc_text without_comment(sc_text text) {
    for (size_t at = 1; at < text.length; at++) {
        if ((text.start[at - 1] == ' ' || text.start[at - 1] == '\t') &&
            is_comment((sc_text){text.start + at, text.length - at})) {
            return (sc_text){text.start, at};
        }
    }
    return text;
}

static sc_ini_line split_section(sc_text line) {
    /* A name may hold brackets, so the section ends at the first one that ends the line. */
    for (size_t at = 0; at < line.length; at++) {
        if (line.start[at] != ']') {
            continue;
        }
        sc_text after = {line.start + at + 1, line.length - at - 1};
        if (is_comment(sc_text_trim(after))) {
            sc_text inside = sc_text_trim((sc_text){line.start, at});
            sc_text key = sc_text_split(&inside, " \t:.");
            return (sc_ini_line){SC_INI_SECTION, key, unquote(inside)};
        }
    }
    return (sc_ini_line){.kind = SC_INI_BAD};
}

sc_ini_line sc_ini_split(sc_text line) {
    line = sc_text_trim(line);
    if (is_comment(line)) {
        return (sc_ini_line){.kind = SC_INI_BLANK};
    }
    if (sc_text_take(&line, "[")) {
        return split_section(line);
    }
    sc_text rest = line;
    sc_text key = sc_text_split(&rest, memchr(line.start, '=', line.length) != NULL ? "=" : ":");
    if (key.length == line.length) {
        return (sc_ini_line){.kind = SC_INI_BAD};
    }
    return (sc_ini_line){SC_INI_PAIR, sc_text_trim(key), unquote(without_comment(rest))};
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(sc_text text, const char *word) {
    size_t row[65];
    size_t length = least(text.length, 64);
    for (size_t i = 0; i <= length; i++) {
        row[i] = i;
    }
    for (; *word != '\0'; word++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (sc_lower(text.start[i - 1]) != sc_lower(*word));
            diagonal = row[i];
            row[i] = least(replaced, least(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

const char *sc_nearest_word(sc_text text, const char *const *words) {
    const char *nearest = words[0];
    size_t fewest = SIZE_MAX;
    for (; *words != NULL; words++) {
        /* "spawn_rate" means "rate", however many edits that takes. */
        bool inside = memmem(text.start, text.length, *words, strlen(*words)) != NULL;
        size_t edits = 2 * edit_distance(text, *words);
        edits = inside ? least(edits, 3) : edits;
        if (edits < fewest) {
            fewest = edits;
            nearest = *words;
        }
    }
    return nearest;
}
