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

/* answer.c */
void rp_put_disturbance(rp_document *document, const rp_run *run);
void rp_put_answer(rp_document *document, const rp_summary *summary);

/* What follows a scenario's name, such as " (tuned)". Static. */
const char *rp_scenario_labels(const rp_scenario *scenario);

/* notes.c */
void rp_put_notes(rp_document *document, const rp_scenario *scenarios, size_t count);

/* tables.c */
void rp_put_overview(rp_document *document, const rp_run *run);
void rp_put_short_table(rp_document *document, const rp_summary *summary);
void rp_put_entrant_tables(rp_document *document, const rp_summary *summary);

/* background.c */
void rp_put_workload(rp_document *document, const rp_summary *summary);
void rp_put_types(rp_document *document, const rp_scenario *scenario);
void rp_put_machine(rp_document *document, const rp_results *results);
void rp_put_method(rp_document *document);

/* spreadsheets.c */
bool rp_write_results_csv(FILE *out, const rp_run *run);
bool rp_write_warming_csv(FILE *out, const rp_run *run);

/* markdown.c, html.c. They give false without memory. */
bool rp_write_markdown(FILE *out, const rp_run *run);
bool rp_write_html(FILE *out, const rp_run *run);

static inline bool rp_is_tuned(const rp_figures *warming) {
    return strcmp(warming->entrant->warming, "tuned") == 0;
}

#endif
