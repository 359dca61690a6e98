#include <reports/terminal.h>

#include "run/parts.h"

bool rp_write_terminal(FILE *out, const rp_results *results) {
    sc_error error;
    rp_summary *summaries = rp_summarize_all(results, &error);
    if (!summaries) {
        return false;
    }
    rp_run run = {results, summaries, results->scenario_count};
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    if (run.count == 1) {
        rp_heading(&document, 2, "%s%s", results->scenarios->name,
                   rp_scenario_labels(results->scenarios));
        rp_put_answer(&document, summaries);
        rp_put_notes(&document, results->scenarios, 1);
        rp_put_short_table(&document, summaries);
    } else {
        rp_put_overview(&document, &run);
        rp_put_notes(&document, results->scenarios, run.count);
    }
    rp_put_disturbance(&document, &run);
    rp_summaries_free(summaries, run.count);
    return rp_document_finish(&document);
}
