#include "render/sentence.h"

#include <stdarg.h>
#include <stdlib.h>

enum {
    MAX_ENTRIES = 4
};

void rp_say(rp_sentence *words, const char *format, ...) {
    char *clause = NULL;
    char *joined = NULL;
    va_list arguments;
    va_start(arguments, format);
    bool formatted = vasprintf(&clause, format, arguments) >= 0;
    va_end(arguments);
    if (formatted && asprintf(&joined, "%s%s", words->text ? words->text : "", clause) >= 0) {
        free(words->text);
        words->text = joined;
    } else {
        words->failed = true;
    }
    free(formatted ? clause : NULL);
}

bool rp_say_entry(rp_sentence *words, const char *opening) {
    if (++words->listed > MAX_ENTRIES) {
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

static void empty(rp_document *document, rp_sentence *words) {
    document->failed = document->failed || words->failed;
    free(words->text);
    *words = (rp_sentence){0};
}

void rp_sentence_item(rp_document *document, const char *label, rp_sentence *words) {
    if (words->text) {
        rp_item(document, label, "%s", words->text);
    }
    empty(document, words);
}

void rp_sentence_paragraph(rp_document *document, rp_sentence *words) {
    if (words->text) {
        rp_paragraph(document, "%s", words->text);
    }
    empty(document, words);
}

void rp_sentence_warning(rp_document *document, rp_sentence *words) {
    if (words->text) {
        rp_warning(document, "%s", words->text);
    }
    empty(document, words);
}
