#include <reports/terminal.h>

#include "report/parts.h"

enum {
    /* With more cells than this in all, tables keep only the rows that the answers name. */
    MAX_ROWS = 48
};

bool rp_write_terminal(FILE *out, const rp_results *results) {
    rp_error error;
    rp_summary *summaries = rp_summarize_all(results, &error);
    if (!summaries) {
        return false;
    }
    rp_run run = {results, summaries, results->scenario_count};
    size_t rows = 0;
    for (size_t i = 0; i < run.count; i++) {
        rows += results->scenarios[i].cell_count;
    }
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    for (size_t i = 0; i < run.count; i++) {
        const rp_scenario *scenario = &results->scenarios[i];
        rp_heading(&document, 2, "%s%s", scenario->name, rp_scenario_labels(scenario));
        rp_put_answer(&document, &summaries[i]);
        rp_put_notes(&document, scenario);
        rp_put_short_table(&document, &summaries[i], run.count > 1 && rows > MAX_ROWS);
    }
    /* These come last, where they stay on the screen. */
    if (run.count > 1) {
        rp_heading(&document, 2, "All scenarios");
        rp_put_overview_table(&document, &run);
    }
    rp_put_disturbance(&document, &run);
    rp_summaries_free(summaries, run.count);
    return rp_document_finish(&document);
}
