#include "game/quoting.h"

#include <reports/text.h>
#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+./:,=@"

static void put_quoted(FILE *out, const char *word) {
    fputc('\'', out);
    for (; *word != '\0'; word++) {
        if (*word == '\'') {
            fputs("'\\''", out);
        } else {
            fputc(*word, out);
        }
    }
    fputc('\'', out);
}

static void put_word(FILE *out, const char *word) {
    if (*word != '\0' && *word != '=' && word[strspn(word, PLAIN "-%")] == '\0') {
        fputs(word, out);
    } else {
        put_quoted(out, word);
    }
}

static bool prints_as_it_is(const char *word) {
    sc_string printed = {0};
    rp_write_text(sc_string_stream(&printed), RP_FORMAT_TERMINAL, word);
    char *text = sc_string_finish(&printed);
    const bool same = strcmp(text, word) == 0;
    free(text);
    return same;
}

/* Every shell has printf, but drops the newlines at the end of its output. */
static void put_escaped(FILE *out, const char *word) {
    size_t length = strlen(word);
    while (length > 0 && word[length - 1] == '\n') {
        length--;
    }
    fputs("\"$(printf '", out);
    for (size_t i = 0; i < length; i++) {
        if (strchr(PLAIN " ()", word[i]) != NULL) {
            fputc(word[i], out);
        } else if (word[i] == '\n' || word[i] == '\t') {
            fputs(word[i] == '\n' ? "\\n" : "\\t", out);
        } else {
            fprintf(out, "\\%03o", (unsigned)(unsigned char)word[i]);
        }
    }
    fputs("')\"", out);
    for (size_t i = length; word[i] != '\0'; i++) {
        fputs(PB_SHELL_NEWLINE, out);
    }
}

static void put_shell_word(FILE *out, const char *word, bool is_program) {
    if (!prints_as_it_is(word)) {
        put_escaped(out, word);
    } else if (is_program && strchr(word, '=') != NULL) {
        put_quoted(out, word); /* or it would set a variable */
    } else {
        put_word(out, word);
    }
}

char *pb_shell_word(const char *word) {
    sc_string text = {0};
    put_shell_word(sc_string_stream(&text), word, false);
    return sc_string_finish(&text);
}

char *pb_shell_command(const char *const *words) {
    sc_string line = {0};
    FILE *out = sc_string_stream(&line);
    for (size_t i = 0; words[i] != NULL; i++) {
        if (i > 0) {
            fputc(' ', out);
        }
        put_shell_word(out, words[i], i == 0);
    }
    return sc_string_finish(&line);
}

char *pb_quote_words(const char *const *words) {
    sc_string line = {0};
    FILE *out = sc_string_stream(&line);
    for (size_t i = 0; words[i] != NULL; i++) {
        if (i > 0) {
            fputc(' ', out);
        }
        put_word(out, words[i]);
    }
    return sc_string_finish(&line);
}
