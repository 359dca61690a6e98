#include <reports/terminal.h>

#include "run/parts.h"

static void put_other_findings(rp_document *document, const rp_run *run, size_t first) {
    sc_string list = {0};
    for (size_t i = first; i < run->count; i++) {
        const rp_summary *summary = &run->summaries[i];
        sc_append_item(&list, ", ", "%s%s", summary->scenario->name,
                       rp_scenario_labels(summary->scenario));
        if (summary->best_pool != NULL) {
            sc_append(&list, " (%s)", rp_finding_name(summary->best_pool->finding));
        }
    }
    if (list.text != NULL) {
        rp_paragraph(document, "The report also has %s.", list.text);
    }
    sc_string_free(&list);
}

bool rp_write_terminal(FILE *out, const rp_results *results) {
    rp_summary *summaries = rp_summarize_all(results);
    const rp_run run = {results, summaries, results->scenario_count};
    const rp_run leading = rp_leading_part(&run);
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    rp_put_headline_table(&document, &leading, run.count == 1);
    if (run.count == 1) {
        rp_put_answer(&document, summaries);
    } else {
        rp_put_verdict_list(&document, &leading);
    }
    rp_put_notes(&document, results->scenarios, leading.count);
    put_other_findings(&document, &run, leading.count);
    rp_put_doubts(&document, &run);
    rp_summaries_free(summaries, run.count);
    return rp_document_finish(&document);
}
