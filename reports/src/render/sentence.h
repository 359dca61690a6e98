/* Text that is put together clause by clause. Start from zero, and do not copy it. */
#ifndef REPORTS_RENDER_SENTENCE_H
#define REPORTS_RENDER_SENTENCE_H

#include <reports/document.h>

typedef struct rp_sentence {
    sc_string said;
    size_t listed;
} rp_sentence;

void rp_say(rp_sentence *words, const char *format, ...) SC_PRINTF(2);

/* Starts a list's next entry with `opening` or a comma. Gives false once the list is long enough:
 * the entry is then only counted. */
bool rp_say_entry(rp_sentence *words, const char *opening);

/* Ends a list that has any entry, saying how many were left out. */
void rp_say_list_end(rp_sentence *words, const char *closing);

/* These write the sentence, unless nothing was said, and empty it. */
void rp_sentence_item(rp_document *document, const char *label, rp_sentence *words);
void rp_sentence_paragraph(rp_document *document, rp_sentence *words);
void rp_sentence_warning(rp_document *document, rp_sentence *words);

#endif
