/* Headings, paragraphs, lists and tables, written once for the terminal, markdown and HTML. Start
 * from `rp_document document = {.out = stream, .format = ...};`. Everything that a format string
 * produces is escaped; pass fractions as `rp_fixed(...).text`, since %f follows the locale. */
#ifndef REPORTS_DOCUMENT_H
#define REPORTS_DOCUMENT_H

#include <reports/results.h>
#include <reports/table.h>

typedef struct rp_document {
    FILE *out;
    rp_format format;
    bool started;
    bool in_list;
    bool failed; /* a table's last row was not full */
} rp_document;

/* Level 1 is the title. */
void rp_heading(rp_document *document, int level, const char *format, ...) SC_PRINTF(3);
void rp_paragraph(rp_document *document, const char *format, ...) SC_PRINTF(2);
void rp_warning(rp_document *document, const char *format, ...) SC_PRINTF(2);

/* Items that follow each other make one list. `label` is stressed, and may be NULL. */
void rp_item(rp_document *document, const char *label, const char *format, ...) SC_PRINTF(3);

/* An item for each fact. */
void rp_put_facts(rp_document *document, const rp_facts *facts);

/* Writes the table and frees it. */
void rp_document_table(rp_document *document, rp_table *table);

/* What lies between the two is folded away under `title`, in the formats that can. */
void rp_fold_begin(rp_document *document, const char *title);
void rp_fold_end(rp_document *document);

/* Each on a line of its own, unwrapped, and on a page with a Copy button. They end in NULL. */
void rp_shell_lines(rp_document *document, const char *const *lines);

/* Starts a block that the caller writes to the stream itself, ending it with a newline. */
FILE *rp_document_block(rp_document *document);

/* Closes an open list. Gives false if a write failed or a table was not whole. */
bool rp_document_finish(rp_document *document);

#endif
