#include "game/quoting.h"

#include <scenarios/base.h>

#include <string.h>

static void put_word(FILE *out, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,=@%";
    if (*word != '\0' && word[strspn(word, plain)] == '\0') {
        fputs(word, out);
        return;
    }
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
