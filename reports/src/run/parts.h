/* The parts that the terminal's, the markdown and the HTML report are put together from. */
#ifndef REPORTS_REPORT_PARTS_H
#define REPORTS_REPORT_PARTS_H

#include <reports/document.h>
#include <reports/summary.h>

#include <string.h>

typedef struct rp_run {
    const rp_results *results;
    const rp_summary *summaries; /* one for each scenario */
    size_t count;
} rp_run;

/* headline.c: the table that a report opens with. */

/* The scenarios that come first, the others that were measured in the same conditions, and the
 * rest. */
rp_run rp_leading_part(const rp_run *run);
rp_run rp_following_part(const rp_run *run);
rp_run rp_harder_part(const rp_run *run);

/* The entrants that have a row there: the system malloc, the best one, and the main pools. Free it.
 */
const rp_figures **rp_headline_rows(const rp_summary *summary, size_t *count);

/* With `all_entrants`, the others follow those. */
void rp_put_headline_table(rp_document *document, const rp_run *part, bool all_entrants);

/* What follows a scenario's name, such as " (tuned)". Static. */
const char *rp_scenario_labels(const rp_scenario *scenario);

/* verdict.c */
void rp_put_verdict(rp_document *document, const rp_summary *summary);
void rp_put_verdict_list(rp_document *document, const rp_run *part);
void rp_put_doubts(rp_document *document, const rp_run *run);

/* answer.c: the verdict, and the figures behind it. */
void rp_put_answer(rp_document *document, const rp_summary *summary);

/* notes.c */
void rp_put_notes(rp_document *document, const rp_scenario *scenarios, size_t count);

/* tables.c */
void rp_put_entrant_tables(rp_document *document, const rp_summary *summary);

/* background.c */
void rp_put_workload(rp_document *document, const rp_summary *summary);
void rp_put_types(rp_document *document, const rp_scenario *scenario);
void rp_put_machine(rp_document *document, const rp_results *results);
void rp_put_method(rp_document *document);

/* spreadsheets.c */
bool rp_write_results_csv(FILE *out, const rp_run *run);
bool rp_write_warming_csv(FILE *out, const rp_run *run);

/* markdown.c, html.c */
bool rp_write_markdown(FILE *out, const rp_run *run);
bool rp_write_html(FILE *out, const rp_run *run);

#endif
