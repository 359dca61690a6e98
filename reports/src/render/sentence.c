#include "render/sentence.h"

#include <stdarg.h>
#include <stdlib.h>

enum {
    MAX_ENTRIES = 4
};

void rp_say(rp_sentence *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *clause = sc_vformat(format, arguments);
    va_end(arguments);
    sc_append(&words->said, "%s", clause);
    free(clause);
}

bool rp_say_entry(rp_sentence *words, const char *opening) {
    words->listed++;
    if (words->listed > MAX_ENTRIES) {
        return false;
    }
    rp_say(words, "%s", words->listed == 1 ? opening : ", ");
    return true;
}

void rp_say_list_end(rp_sentence *words, const char *closing) {
    if (words->listed > MAX_ENTRIES) {
        rp_say(words, " and %zu more", words->listed - MAX_ENTRIES);
    }
    if (words->listed > 0) {
        rp_say(words, "%s", closing);
    }
    words->listed = 0;
}

static void empty(rp_sentence *words) {
    sc_string_free(&words->said);
    words->listed = 0;
}

void rp_sentence_item(rp_document *document, const char *label, rp_sentence *words) {
    if (words->said.text) {
        rp_item(document, label, "%s", words->said.text);
    }
    empty(words);
}

void rp_sentence_paragraph(rp_document *document, rp_sentence *words) {
    if (words->said.text) {
        rp_paragraph(document, "%s", words->said.text);
    }
    empty(words);
}

void rp_sentence_warning(rp_document *document, rp_sentence *words) {
    if (words->said.text) {
        rp_warning(document, "%s", words->said.text);
    }
    empty(words);
}
